#!/usr/bin/env bash
# On a pull request: shows `diff` in one comment that is edited in place, and runs `check`.
set -euo pipefail

marker='<!-- git-memory -->'
base=origin/$GITHUB_BASE_REF
body=$RUNNER_TEMP/git-memory-comment.md

if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --unshallow origin "$(git rev-parse HEAD)" "+refs/heads/$GITHUB_BASE_REF:refs/remotes/$base"
fi

# Writes, edits or deletes our comment, so that it says what $1 says.
comment() {
    local ours comments=repos/$GITHUB_REPOSITORY/issues
    ours=$(gh pr view "$NUMBER" --repo "$GITHUB_REPOSITORY" --json comments \
        --jq "[.comments[] | select(.viewerDidAuthor and (.body | startswith(\"$marker\")))][0].url // empty") || return
    printf '%s\n%s\n' "$marker" "$1" >"$body"
    if [ -n "$ours" ] && [ -n "$1" ]; then
        gh api --silent --method PATCH "$comments/comments/${ours##*-}" --field "body=@$body"
    elif [ -n "$ours" ]; then
        gh api --silent --method DELETE "$comments/comments/${ours##*-}"
    elif [ -n "$1" ]; then
        gh api --silent --method POST "$comments/$NUMBER/comments" --field "body=@$body"
    fi
}

# `check` runs whatever happens to the comment, and names a broken setting better.
status=0
git memory check --since "$base" --format github ${FAIL_ON:+--fail-on "$FAIL_ON"} || status=$?
page=$(git memory diff "$base..HEAD" --format markdown)

# The token of a fork's request can't write, and nor can a bot's.
if [ "$HEAD_REPOSITORY" != "$GITHUB_REPOSITORY" ] || ! comment "$page"; then
    [ -z "$page" ] || printf '%s\n' "$page" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
