# Completion for bash. The words come from the program itself.
_throng() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} help words=""
  help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null || "$1" --help)
  if [[ $word = -* ]]; then
    words=$(awk '/^  --/ { print $1 }' <<<"$help")
  elif [[ $before != -* || $help != *"  $before "[A-Z]* ]]; then
    words="$("$1" list | awk '{ print $1 }')"
    [ "$COMP_CWORD" != 1 ] || words+=" $(awk '/^  throng [a-z]/ { print $2 }' <<<"$help")"
  fi
  COMPREPLY=()
  for before in $words; do [[ $before != "$word"* ]] || COMPREPLY+=("$before"); done
}
complete -o default -F _throng throng
