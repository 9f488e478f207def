#!/usr/bin/env bash
# The CPU time of a clean debug build of an empty crate that depends on the harness, and of one that
# depends on proptest. Both have their default features.
set -euo pipefail
harness=$(cd "$(dirname "$0")/../harness" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

seconds_with() {
    cd "$(mktemp -d -p "$scratch")"
    cargo init --quiet --lib --name empty --vcs none
    cargo add --quiet "$@"
    cargo fetch --quiet
    TIMEFORMAT='%U %S'
    { time cargo build --quiet --target-dir target; } 2>&1 | awk 'END { print $1 + $2 }'
}
ours=$(seconds_with --path "$harness")
theirs=$(seconds_with proptest)
awk "BEGIN { printf \"Twinstep %.0f s, proptest %.0f s, ratio %.1f\n\", $ours, $theirs, $ours / $theirs }"
