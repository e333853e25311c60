## lint [CHECK...]: check format, lua, types, shell, python, workflows, web, warnings and tidy, or only those named
source tools/packages.sh
source tools/build.sh
source tools/changes.sh
source tools/sources.sh
source tools/web/site.sh

check_format() {
  c_files | xargs clang-format --dry-run --Werror && lua_files | xargs "$(lua_program)" tools/stylua.lua --check
}

check_lua() { lua_files | xargs luacheck --quiet --no-color; }

check_shell() { shell_files | xargs shellcheck --shell=bash --external-sources; }

# The scene's Lua state and the interface's have different globals, so each .luarc.json is checked apart.
check_types() {
  local settings failed=0
  for settings in $(project_files '*.luarc.json'); do
    lua-language-server --check="$PWD/$(dirname "$settings")" --checklevel=Warning --check_format=pretty \
      --logpath="$PWD/.cache/luals/log" --metapath="$PWD/.cache/luals/meta" || failed=1
  done
  return $failed
}

check_python() { project_files '*.py' | xargs "$(first_program pyflakes3 pyflakes)"; }

check_workflows() { install_from_conda actionlint actionlint=1.7.12 && actionlint .github/workflows/*.yml; }

check_web() { run_npm_script lint; }

# The tests use these two builds as they are.
check_warnings() { configure build -DTHRONG_WERROR=ON && build build && build_variant clang; }

check_tidy() {
  local folder
  folder=$(variant_folder clang)
  configure_variant clang || return
  # Only what CMake compiles has flags to check it with.
  { if has_changed .clang-tidy cmake/Flags.cmake; then c_files; else affected_c_files; fi; } | sed -n '/\.c$/p' | while read -r file; do
    if grep -qF "/$file\"" "$folder/compile_commands.json"; then echo "$file"; fi
  done | xargs -r -P "$(core_count)" -n 4 clang-tidy -p "$folder" --quiet 2>&1 | sed '/ warnings* generated\.$/d'
}

checks=(format lua types shell python workflows web warnings tidy)
for check in "$@"; do
  declare -F "check_$check" >/dev/null || { echo "No check is called '$check'. Choose from: ${checks[*]}." >&2 && exit 2; }
done
[ $# = 0 ] || checks=("$@")

install_packages build test clang lint
install_lua_tools

failures=""
for check in "${checks[@]}"; do
  echo "== $check"
  "check_$check" || failures+=" $check"
done
[ -z "$failures" ] || { echo "Failed:$failures" >&2 && exit 1; }
echo "Lint found nothing."
