name: libFuzzer

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

jobs:
  batch:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      # The action has no input for this, and drops a time-out without it.
      REPORT_TIMEOUTS: "true"
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
      # It uploads the input of each crash as an artifact.
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: batch
          language: rust
          fuzz-seconds: 4200
          sanitizer: address
          # The target `route` keeps its engine, so a crash may need the inputs before it.
          report-unreproducible-crashes: true
          github-token: ${{ secrets.GITHUB_TOKEN }}

  prune:
    needs: batch
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: prune
          language: rust
          fuzz-seconds: 1200
          github-token: ${{ secrets.GITHUB_TOKEN }}
