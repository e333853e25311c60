#compdef throng
# Completion for zsh. The words come from the program itself.
local -a choices
local help="$($words[1] $words[2] --help 2>/dev/null || $words[1] --help)"
if [[ $PREFIX = -* ]]; then
  choices=(${(f)"$(sed -nE 's/^  (--[a-z-]+)( [A-Z][^ ]*)? +/\1:/p' <<<$help)"})
  _describe option choices
  return
fi
if (( CURRENT == 2 )); then
  choices=(${(f)"$(sed -nE 's/^  throng ([a-z]+)( [^ ]+)?  +/\1:/p' <<<$help)"})
  _describe command choices
fi
choices=(${(f)"$($words[1] list | sed -E 's/ +/:/')"})
_describe scene choices
_files
