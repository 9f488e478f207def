# Builds the Python package. docs/python.md says whom the wheels serve.
# This workflow has never been run, and the wheel has been built only on x86-64 Linux.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      # The standard board is read from a text file, so it must be the same bytes everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: auto
      - run: pip install dist/*.whl pytest
      - run: pytest tests/python/test_under_the_gate.py tests/python/test_world.py
      - run: twinstep check
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  source:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install dist/*.tar.gz
      - run: twinstep check --cases 100
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist
