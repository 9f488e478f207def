#!/bin/bash -eu
cargo fuzz build --release --debug-assertions
for target in $(cargo fuzz list); do
    cp "fuzz/target/x86_64-unknown-linux-gnu/release/$target" "$OUT/"
    printf '[libfuzzer]\nmax_len = 16384\nlen_control = 0\n' >"$OUT/$target.options"
done
zip -j "$OUT/parse_seed_corpus.zip" corpus/*.json src/laws/*/examples/*.json
