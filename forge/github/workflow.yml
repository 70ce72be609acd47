# Copy this to .github/workflows/memory.yml, and replace `./` with OWNER/git-memory@TAG.
name: Memory

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: memory-${{ github.ref }}

jobs:
  memory:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./
        with:
          fail-on: rivals
