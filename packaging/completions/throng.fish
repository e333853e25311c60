# Completion for fish. The words come from the program itself.
function __throng_options
    set -l words (commandline -opc)
    begin
        throng $words[2] --help 2>/dev/null; or throng --help
    end | string replace -rf '^  (--[a-z-]+)( [A-Z]\S*)? +' '$1'\t
end

complete -c throng -n __fish_use_subcommand -a '(throng --help | string replace -rf "^  throng ([a-z]+)( \S+)?  +" "\$1"\t)'
complete -c throng -a '(throng list | string replace -r " +" \t)'
complete -c throng -n 'string match -q -- "-*" (commandline -ct)' -a '(__throng_options)'
