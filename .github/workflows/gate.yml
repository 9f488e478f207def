name: Gate

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --release --locked -- check --out findings --junit findings/junit.xml --markdown findings/summary.md
      - run: cat findings/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: findings
          path: findings

  # These jobs have never been run. Nothing has been built for macOS or Windows, and ARM has been
  # tested only under QEMU, with .ci/arm.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      # The standard board is read from a text file, so it must be the same bytes everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --release --locked -- check --out findings
      # The gate compares the engine with this platform's reference. The stored vectors compare both with x86-64.
      - run: cargo run --release --locked -- replay corpus
      - run: cargo test --release --locked --package twinstep-engine --lib
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: findings-${{ matrix.runner }}
          path: findings

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  minimum-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.89 --profile minimal
      - run: cargo +1.89 check --locked --workspace --all-features

  workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
      - uses: docker://rhysd/actionlint:1.7.7
