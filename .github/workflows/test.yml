# The unit tests, and the suite in desktop VS Code, on the three systems. This workflow has not been run yet.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run test:unit
      - name: Run the suite in desktop VS Code
        if: ${{ !cancelled() }}
        # Linux has no screen of its own.
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm run test:desktop
