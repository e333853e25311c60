# What has changed since a commit that is known to be good, so that slow checks can leave the rest alone.
# THRONG_BASE names that commit. Where it is empty, everything counts as changed.

# changed PATHSPEC... prints those of the files that differ from the base, or are new.
changed() {
  if [ -z "${THRONG_BASE:-}" ]; then
    git ls-files --cached -- "$@"
  else
    git diff --name-only "$THRONG_BASE" -- "$@"
  fi
  git ls-files --others --exclude-standard -- "$@"
}

has_changed() { [ -n "$(changed "$@")" ]; }

# The C files that changed, and those that include one of them, however indirectly.
affected_c_files() {
  local known more
  known=$(changed '*.c' '*.h' | sort -u)
  while [ -n "$known" ]; do
    # A header is included by a path that ends in its name.
    more=$({
      echo "$known"
      sed -nE 's|^(.*/)?([^/]*)\.h$|^#include [<"](.*/)?\2\\.h|p' <<<"$known" |
        git grep --untracked -lE -e '^#include nothing$' -f - -- '*.c' '*.h' || true
    } | sort -u)
    [ "$more" != "$known" ] || break
    known=$more
  done
  echo "$known"
}
