## gallery [SCENE...]: draw the gallery's pictures again, for every built-in scene or those named
source tools/packages.sh
source tools/build.sh

install_packages build gallery
configure build
build build --target throng
exec "$(lua_program)" tools/gallery.lua build/throng "$@"
