# Builds Lua, utf8proc, SDL2, SDL2_ttf, FreeType, libpng, zlib and cJSON for WebAssembly, once, from Debian's source packages.

WASM_SOURCES=(lua5.4 utf8proc libsdl2 libsdl2-ttf freetype libpng1.6 zlib cjson)
WASM_LIBRARIES=$PWD/.cache/wasm

# Debian's Emscripten keeps the modules of its JavaScript optimiser here.
export NODE_PATH=/usr/share/nodejs

# It starts Python for each file, and a version manager's stand-in on PATH takes longer to start than a file to compile.
export EMSDK_PYTHON=/usr/bin/python3

# Its own clang is 14, which moves a load that fills a vector past a later store, and so gives other runs.
export EM_CLANG_ADD_VERSION=16

# fetch_sources FOLDER unpacks each package, with Debian's patches, as FOLDER/PACKAGE. The system's apt is left alone.
fetch_sources() (
  local package
  mkdir -p "$1"/apt/{lists/partial,parts} && cd "$1/apt" || exit
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  debian_repositories | sed 's|.*|deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|' >sources.list
  "${apt[@]}" update
  "${apt[@]}" source --download-only --only-source "${WASM_SOURCES[@]}" >/dev/null
  for package in "${WASM_SOURCES[@]}"; do dpkg-source --no-check --no-copy -x "$package"_*.dsc "../$package" >/dev/null; done
  cd .. && rm -rf apt
)

# configure_wasm SOURCE FOLDER [CMAKE OPTIONS]
configure_wasm() {
  local output options=()
  [ -f "$2/CMakeCache.txt" ] || options+=(-G Ninja)
  output=$(emcmake cmake -S "$1" -B "${@:2}" "${options[@]}" 2>&1) || { echo "$output" >&2 && return 1; }
}

build_wasm_libraries() {
  local sources=$WASM_LIBRARIES/sources folder=$WASM_LIBRARIES/build
  if [ "$(cat "$sources/packages" 2>/dev/null)" != "${WASM_SOURCES[*]}" ]; then
    echo "Fetching Debian's sources into .cache/wasm: ${WASM_SOURCES[*]}"
    rm -rf "$WASM_LIBRARIES"
    fetch_sources "$sources"
    echo "${WASM_SOURCES[*]}" >"$sources/packages"
  fi
  configure_wasm cmake/wasm "$folder" -DSOURCES="$sources"
  build "${folder#"$PWD"/}"
}
