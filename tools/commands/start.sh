## start [SCENE]: install what is missing, build, and open the window
source tools/packages.sh
source tools/build.sh

FIRST_SCENE=ants
scene=${1:-$FIRST_SCENE}

has_display() { [ "$(uname)" = Darwin ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

install_packages build
configure build
build build --target throng

if has_display; then exec build/throng "$scene" "${@:2}"; fi
echo "There is no display, so $scene runs without a window."
build/throng run "$scene" --png build/start.png "${@:2}"
echo "Its last step is drawn in build/start.png."
