# The files that lint and format look at. Reference scenes and yardsticks stay exactly as they were given.

project_files() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" ':!tests/scenes/' ':!tests/snapshots/' ':!tests/bench/yardstick/' |
    while read -r file; do
      if [ -f "$file" ]; then echo "$file"; fi
    done
}

c_files() { project_files '*.c' '*.h'; }
lua_files() { project_files '*.lua'; }
shell_files() { project_files '*.sh' dev .ci/run; }
