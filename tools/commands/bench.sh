## bench [--repeats N] [SUITE...]: measure speed and memory against their targets
source tools/packages.sh
source tools/build.sh

install_packages build bench
configure build
build build --target throng
exec "$(lua_program)" tests/bench/run.lua build/throng "$@"
