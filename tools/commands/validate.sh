## validate [SUITE...]: compare the lessons and routes with published results
source tools/packages.sh
source tools/build.sh

install_packages build test
configure build
build build --target throng
exec "$(lua_program)" tests/validate/run.lua build/throng "$@"
