# shellcheck shell=bash
# Completion for warpbook. The program itself says what can come next.
_warpbook() {
    local answer
    mapfile -t answer < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    COMPREPLY=()
    case ${answer[0]-} in
    words) COMPREPLY=("${answer[@]:1}") ;;
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    esac
}
complete -F _warpbook warpbook
