# Completion of atlasctl for bash. Where atlasctl offers nothing, bash completes a file's name.
_atlasctl() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _atlasctl atlasctl
