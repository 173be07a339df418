# Fish completion. It reads the commands, options and choices from --help.
function __otro_offers
    set -l words (commandline -opc)
    if test (count $words) = 1
        $words[1] --help | string replace -rf '^  ([a-z]+) +(.*)' '$1\t$2'
    else if string match -q -- '-*' (commandline -ct)
        $words[1..2] --help 2>/dev/null | string replace -rf '^  (?:-.,)?(--[a-z0-9-]+).*' '$1'
    else
        $words[1..2] --help 2>/dev/null | string match -e -- "  $words[-1] " |
            string replace -rf '^[^{]*:\{([^}]*)\}.*' '$1' | string split ,
    end
end
complete -c otro -a '(__otro_offers)'
complete -c otro -f -n 'test (count (commandline -opc)) = 1'
