# bash completion for sascope. The program knows its own models, parameters and options.
# shellcheck shell=bash

_sascope() {
    local line=${COMP_LINE:0:COMP_POINT} words
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    mapfile -t COMPREPLY < <("$1" complete "${words[@]:1}" 2>/dev/null)
    # bash replaces only what follows the last = or :, which is its second argument.
    local kept=${words[-1]%"$2"}
    COMPREPLY=("${COMPREPLY[@]#"$kept"}")
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace
    fi
}

complete -o default -F _sascope sascope
