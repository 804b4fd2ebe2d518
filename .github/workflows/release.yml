# Builds and tries the wheels and archives for a tag. It publishes nothing: they are the run's artifacts.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable
      - run: scripts/build-release
      - name: Run the quickstart from the wheel
        run: |
          pip install dist/*.whl
          cd "$RUNNER_TEMP"
          python -c "import semsweep; print(semsweep.open().run(semsweep.example()).select('men'))"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*
