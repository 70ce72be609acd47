#!/bin/sh
# Plays git-memory's main job with real git in a scratch folder, and removes the folder afterwards.
#
#   examples/tour.sh               builds the binary first
#   examples/tour.sh --installed   uses the git-memory on PATH
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"

if [ "${1-}" = --installed ]; then
    # A link, because npm's launcher finds the program from where it really is.
    ln -s "$(command -v git-memory)" "$scratch/bin"
else
    cd "$(dirname "$0")/.."
    cargo build --locked
    cp "${CARGO_TARGET_DIR:-target}/debug/git-memory" "$scratch/bin"
fi

# Nothing of yours is read or changed from here on.
unset XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export HOME="$scratch" PATH="$scratch/bin:$PATH" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat GIT_MERGE_AUTOEDIT=no
cd "$scratch"
git config --global init.defaultBranch main
git config --global pull.rebase false

say() { printf '\n== %s\n' "$*"; }
run() {
    printf '$ %s\n' "$*" >&2
    "$@"
}
commit() {
    git add -A
    run git commit --quiet "$@"
}
enter() {
    git clone --quiet "$scratch/origin.git" "$scratch/$1" 2>/dev/null
    cd "$scratch/$1"
    git config user.name "Teammate $1"
    git config user.email "$1@example.com"
}

say "The first teammate sets the repository up and records a gotcha"
git init --quiet --bare origin.git
enter one
mkdir src
echo 'fn parse_header(line: &str) {}' >src/import.rs
run git memory init
bom=$(run git memory add gotcha 'parse_header in src/import.rs rejects files that start with a byte-order mark.')
commit -m "Start the importer"
git push --quiet origin main

say "The second clones it, adds a fact, declares one in a commit and verifies the gotcha"
enter two
run git memory init
run git memory add decision 'Amounts are integer cents, because floats lost money in rounding.'
echo 'fn export() {}' >src/export.rs
commit -m "Add the exporter" -m "Ptln-Gotcha: The bank rejects exports that end without a newline."
run git memory harvest
run git memory verify "$bom"
commit -m "Harvest and verify"
git push --quiet origin main

say "Meanwhile the first does the same, and verifies the same gotcha at another commit"
cd "$scratch/one"
run git memory add constraint 'Never log whole rows: they hold account numbers.'
echo 'fn retry() {}' >src/queue.rs
commit -m "Add the queue" -m "Ptln-Gotcha: The queue redelivers after 30 seconds, so handlers must be idempotent."
run git memory harvest
run git memory verify "$bom"
commit -m "Harvest and verify"

say "Both changed the gotcha's file and the block in AGENTS.md, and the pull is clean"
run git pull --quiet origin main
[ -z "$(git status --porcelain)" ]
run git memory map --check
run git memory ls
echo "$(git memory ls | wc -l | tr -d ' ') facts, and a clean tree. This is what agents read:"
run cat AGENTS.md

say "Renaming the function leaves the gotcha behind, and the commit says so"
echo 'fn read_header(line: &str) {}' >src/import.rs
commit -m "Rename the header parser"
run git memory drift || [ $? = 1 ]

say "Editing the fact settles it"
run git memory edit "$bom" 'read_header in src/import.rs rejects files that start with a byte-order mark.'
commit -m "Update the gotcha"
run git memory drift
