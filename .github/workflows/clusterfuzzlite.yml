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
          fuzz-seconds: 4200
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
