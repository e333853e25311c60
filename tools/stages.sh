# Runs checks as named stages. A failure does not stop the later ones, and the end gives each one's time.

stage_report=""
stage_failures=0

note_stage() { stage_report+=$(printf '%-28s %s' "$1" "$2")$'\n'; }

# stage NAME COMMAND...
stage() {
  local began=$SECONDS verdict=ok
  echo "==== $1"
  "${@:2}" || { verdict=FAILED && stage_failures=$((stage_failures + 1)); }
  note_stage "$1" "$(printf '%5d s  %s' $((SECONDS - began)) "$verdict")"
}

end_stages() {
  note_stage total "$(printf '%5d s' "$SECONDS")"
  printf '\n%s' "$stage_report"
  [ "$stage_failures" = 0 ]
}
