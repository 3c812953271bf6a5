#!/bin/sh
# Tests what the working tree changes since it left the branch BASE. Run it at the top of the tree:
#
#   test-change.sh origin/main 'cmake -B build && cmake --build build' build/parser @@
#
# It exits with 1 for a new finding, and with 2 for an error. These variables may be set:
#   TIME     The budget: 10m
#   CORPUS   The folder that is kept from one job to the next: .pathsmith/corpus
#   RESULTS  Where the campaign, summary.md and findings.sarif go: pathsmith-results
#   OPTIONS  More words for `pathsmith run`, such as: -i seeds --fail-on crash,leak,difference
set -eu
[ $# -ge 3 ] || { echo "usage: $0 BASE BUILD-COMMAND PROGRAM [ARGS]" >&2 && exit 2; }
base=$(git merge-base "$1" HEAD) || exit 2
build=$2 program=$3
shift 3
corpus=${CORPUS:-.pathsmith/corpus} results=${RESULTS:-pathsmith-results}
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT

# The two trees lie in different folders, which __FILE__ must not show.
build_in() (
    cd "$1" || exit 2
    map="-fmacro-prefix-map=$PWD=."
    CC="pathsmith-cc $map" CXX="pathsmith-c++ $map" sh -c "$build" >&2 || exit 2
)
git clone -q --shared --no-checkout . "$old" || exit 2
git -C "$old" checkout -q --detach "$base" || exit 2
git -C "$old" submodule -q update --init --recursive || exit 2
build_in "$old"
build_in .

mkdir -p "$results"
rm -rf "$results/out"
git diff --no-color --no-ext-diff "$base" > "$results/change.diff"
set -- --diff "$results/change.diff" --against "$old/$program" -- "./$program" "$@"
if [ -d "$corpus" ]; then set -- -i "$corpus" "$@"; fi
status=0
# shellcheck disable=SC2086 # It is a list of words.
pathsmith run -t "${TIME:-10m}" -o "$results/out" ${OPTIONS-} "$@" || status=$?
[ "$status" -le 1 ] || exit "$status"

pathsmith export "$results/out" --format markdown "$results/summary.md"
pathsmith export "$results/out" --format sarif "$results/findings.sarif"
pathsmith report "$results/out"
rm -rf "$corpus.next"
pathsmith export "$results/out" --format seeds "$corpus.next"
rm -rf "$corpus"
mv "$corpus.next" "$corpus"
exit "$status"
