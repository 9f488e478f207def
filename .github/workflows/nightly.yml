name: Night run

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    # A hosted runner ends a job after six hours.
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --release --locked -- fuzz --for 5h --seed "$GITHUB_RUN_ID" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shards/${{ matrix.shard }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          # The artifact holds its folder, because a lone one is unpacked without a folder of its name.
          path: shards
          overwrite: true

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - run: cargo run --release --locked -- merge shards/* --out night --markdown night/summary.md
      - run: cat night/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: night
          path: night
          overwrite: true
