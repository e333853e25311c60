# Completion for fish. The words come from the program itself.
complete -c throng -n __fish_use_subcommand -a '(throng --help | string replace -rf "^  throng ([a-z]+)( \S+)?  +" "\$1"\t)'
complete -c throng -a '(throng list | string replace -r " +" \t)'
for option in (throng --help | string replace -rf '^  --([a-z-]+)( [A-Z]\S*)? +' '$1 ')
    set -l parts (string split -m 1 ' ' -- $option)
    complete -c throng -l $parts[1] -d $parts[2]
end
