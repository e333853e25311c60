# Builds the site in build/web: the engine through Emscripten in build/wasm, and the page from web/.
source tools/web/libraries.sh

install_node_modules() {
  cmp -s web/package-lock.json web/node_modules/installed.json && return
  echo "Installing with npm what web/package.json lists"
  (cd web && npm ci --silent && cp package-lock.json node_modules/installed.json)
}

# Node cannot run TypeScript, so the tools and tests are translated into web/.out first.
build_node_tools() {
  rm -rf web/.out
  web/node_modules/.bin/esbuild web/tools/{build,serve,throng}.ts web/tests/*.test.ts --outdir=web/.out --bundle \
    --platform=node --format=esm --packages=external --sourcemap --log-level=warning
}

# build_site [MORE PACKAGE GROUPS]
build_site() {
  if ! type -P apt-get >/dev/null; then
    echo "The site is built from Debian's Emscripten and source packages, so build it on Debian or in a container of it." >&2
    return 1
  fi
  install_packages node web "$@"
  install_node_modules
  build_wasm_libraries
  configure_wasm . build/wasm -DTHRONG_WASM_LIBRARIES="$WASM_LIBRARIES/build" -DCMAKE_C_COMPILER_LAUNCHER=ccache
  build build/wasm
  build_node_tools
  node web/.out/tools/build.js build/wasm build/web
  echo "The site is in build/web/."
}

# zip_site FILE. The files lie at the top of the zip, so that unpacking it into a folder gives that folder an index.html.
zip_site() {
  local zip
  mkdir -p "$(dirname "$1")"
  zip=$(realpath "$1")
  (cd build/web && cmake -E tar cf "$zip" --format=zip -- *)
}

run_npm_script() {
  install_packages node
  install_node_modules
  (cd web && npm run --silent "$1")
}
