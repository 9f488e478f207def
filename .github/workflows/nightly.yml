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
      # Each shard starts from last night's folder: its pool, its findings and their lives.
      - uses: actions/cache/restore@v5
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      - run: mkdir -p night shards && mv night shards/${{ matrix.shard }}
      - run: cargo run --release --locked -- fuzz --for 5h --seed "$GITHUB_RUN_ID" --build "$GITHUB_SHA" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shards/${{ matrix.shard }}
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
      # A night with findings fails, and is the one that must be remembered.
      - uses: actions/cache/save@v5
        if: always() && hashFiles('night/campaign.json') != ''
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: night
          path: night
          overwrite: true
