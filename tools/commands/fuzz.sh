## fuzz [--seconds N] [TARGET...]: run libFuzzer under sanitizers on each target in tests/fuzz/, ten minutes by default
source tools/packages.sh
source tools/build.sh

seconds=600
if [ "${1:-}" = --seconds ]; then seconds=${2:?--seconds needs a number} && shift 2; fi

all=()
for file in tests/fuzz/*_fuzz.c; do all+=("$(basename "$file" _fuzz.c)"); done
if [ $# = 0 ]; then set -- "${all[@]}"; fi
for name in "$@"; do
  if [ ! -f "tests/fuzz/${name}_fuzz.c" ]; then
    echo "There is no fuzz target '$name'. Choose from: ${all[*]}." >&2
    exit 2
  fi
done

install_packages build test clang
configure_variant fuzz
folder=$(variant_folder fuzz)

for name in "$@"; do
  build "$folder" --target "${name}_fuzz"
  corpus=$folder/corpus/$name
  inputs=tests/fuzz/inputs/$name
  mkdir -p "$corpus" "$inputs"
  options=(-max_total_time="$seconds" -timeout=60 -print_final_stats=1 -artifact_prefix="$inputs/")
  if [ -f "tests/fuzz/$name.dict" ]; then options+=(-dict="tests/fuzz/$name.dict"); fi
  if [ -f "tests/fuzz/${name}_seeds.lua" ]; then "$(lua_program)" "tests/fuzz/${name}_seeds.lua" "$corpus"; fi
  if ! sanitized "$folder/tests/fuzz/${name}_fuzz" "${options[@]}" "$corpus" "$inputs"; then
    echo "The finding is in $inputs/, where the tests now replay it. Give it a name that says what it found." >&2
    exit 1
  fi
done
