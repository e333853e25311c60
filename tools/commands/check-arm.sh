## check-arm: cross-compile for 64-bit Arm, and check the golden hashes and random rules under qemu-user (needs Debian)
source tools/packages.sh
source tools/build.sh

LIBRARIES=(libc6-dev liblua5.4-dev libutf8proc-dev libsdl2-dev libsdl2-ttf-dev libpng-dev libcjson-dev libfontconfig-dev
  libasmjit-dev)
cache=$PWD/.cache/arm64

# With apt's state in a folder of our own, the system learns of no new architecture and installs nothing.
unpack_libraries() {
  local package
  rm -rf "$cache"
  mkdir -p "$cache"/{root,apt/lists/partial,apt/archives/partial}
  touch "$cache/apt/status"
  debian_repositories | sed 's|.*|deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|' >"$cache/apt/list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$cache/apt/list" -o Dir::Etc::SourceParts=-
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$cache/apt"
    -o "Dir::State::Lists=$cache/apt/lists" -o "Dir::State::status=$cache/apt/status" -o "Dir::Cache=$cache/apt"
    -o "Dir::Cache::Archives=$cache/apt/archives" -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${LIBRARIES[@]}"
  for package in "$cache"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$cache/root"; done
  rm -rf "$cache/apt"
  echo "${LIBRARIES[*]}" >"$cache/libraries"
}

type -P apt-get >/dev/null || { echo "The Arm libraries come from Debian, so run this on Debian." >&2 && exit 1; }
install_packages build arm
if [ "$(cat "$cache/libraries" 2>/dev/null)" != "${LIBRARIES[*]}" ]; then
  echo "Unpacking Debian's arm64 packages in .cache/arm64: ${LIBRARIES[*]}"
  unpack_libraries
fi

configure build/arm64 -DCMAKE_TOOLCHAIN_FILE=cmake/Arm64.cmake -DBUILD_TESTING=OFF
build build/arm64 --target throng

printf '#!/usr/bin/env bash\nexec qemu-aarch64 -L %q %q "$@"\n' "$cache/root" "$PWD/build/arm64/throng" >build/arm64/emulated
chmod +x build/arm64/emulated
build/arm64/emulated --version
"$(lua_program)" tests/run.lua tests/e2e/determinism_test.lua build/arm64/emulated
THRONG_EXPECT_BACKEND=neon "$(lua_program)" tests/run.lua tests/e2e/backends_test.lua build/arm64/emulated
THRONG_SEEDS=${THRONG_SEEDS:-1-8} "$(lua_program)" tests/run.lua tests/e2e/random_rules_test.lua build/arm64/emulated
