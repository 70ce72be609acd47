
_git_memory() {
    local skip=${__git_cmd_idx:-1}
    local words=(git-memory "${COMP_WORDS[@]:skip+1}") at=$((COMP_CWORD - skip))
    local COMP_WORDS=("${words[@]}") COMP_CWORD=$at
    _git__memory git-memory "${words[at]}" "${words[at - 1]}"
}
