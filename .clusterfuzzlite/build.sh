#!/bin/bash -eu
cargo fuzz build --release --debug-assertions
for target in $(cargo fuzz list); do
    cp "fuzz/target/x86_64-unknown-linux-gnu/release/$target" "$OUT/"
    # The default timeout is 25 s, which leaves little room for the reference under sanitizers.
    printf '[libfuzzer]\nmax_len = 16384\nlen_control = 0\ntimeout = 120\n' >"$OUT/$target.options"
done
zip -j "$OUT/parse_seed_corpus.zip" corpus/*.json src/laws/*/examples/*.json
