name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Snapshots and scripts are compared and run byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
      - name: Locks, paths and programs
        run: cargo test --locked --test suite -- platform
      - name: The tour
        run: examples/tour.sh
      # The other tests compile on Windows, but many expect Unix's paths and messages.
      - name: All tests
        run: cargo test --locked --no-fail-fast
        continue-on-error: ${{ runner.os == 'Windows' }}

  minimum-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: .ci/minimum-rust
