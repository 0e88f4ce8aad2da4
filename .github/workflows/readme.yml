# The README's two commands, as a user types them, on each kind of computer.
name: README

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Give LightGBM its OpenMP library, as the install page says
        if: runner.os == 'macOS'
        run: brew install libomp
      - run: pip install uv && uv run manasci report
      - run: pip install uv && uv run pytest
