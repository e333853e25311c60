# Configures and builds the project. The plain build is in build/, and each variant in a folder below it.

# With paths relative to the project, a clone elsewhere finds its objects in the cache.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD} CCACHE_NOHASHDIR=1

core_count() { getconf _NPROCESSORS_ONLN; }

# configure FOLDER [CMAKE OPTIONS]
configure() {
  local output options=(-DCMAKE_C_COMPILER_LAUNCHER="$(type -P ccache || true)")
  # A folder that was configured before keeps its generator.
  [ -f "$1/CMakeCache.txt" ] || options+=(-G Ninja)
  output=$(cmake -S . -B "$@" "${options[@]}" 2>&1) || { echo "$output" >&2 && return 1; }
}

# build FOLDER [CMAKE OPTIONS]
build() {
  echo "Building in $1/"
  cmake --build "$@" --parallel "$(core_count)" | sed -E '/^\[[0-9/]+\] |^ninja: no work/d'
}

variant_folder() { if [ "$1" = plain ]; then echo build; else echo "build/$1"; fi; }

configure_variant() {
  local folder
  folder=$(variant_folder "$1")
  case $1 in
    plain) configure "$folder" ;;
    clang) CC=clang configure "$folder" -DTHRONG_WERROR=ON ;;
    asan) CC=clang configure "$folder" -DTHRONG_SANITIZE=address,undefined ;;
    fuzz) CC=clang configure "$folder" -DTHRONG_SANITIZE=address,undefined -DTHRONG_FUZZ=ON ;;
    tsan) configure "$folder" -DTHRONG_SANITIZE=thread ;;
  esac
}

build_variant() { configure_variant "$1" && build "$(variant_folder "$1")"; }

# Older sanitizer runtimes crash under the wide address randomisation of newer kernels.
sanitized() { if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi; }
