name: callpact

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  workflow_dispatch:

permissions:
  contents: read

env:
  # An archive from `make dist`, wherever your team keeps it.
  CALLPACT_ARCHIVE: ${{ vars.CALLPACT_ARCHIVE_URL }}

jobs:
  # The gate. It needs no key and contacts no model.
  replay:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Install callpact
        run: curl -fsSL "$CALLPACT_ARCHIVE" | sudo tar -xz -C /usr/local/bin --strip-components 1 --wildcards '*/callpact'
      # Install here whatever your suites' servers and agents need.
      - name: Summarise what this pull request changes
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: callpact replay --base "$BASE" --no-exec --fail-on regression --format markdown >>"$GITHUB_STEP_SUMMARY" || test $? -ne 2
      # Accepting a regression into the goldens does not get it past this step. The label does.
      - name: Refuse regressions
        if: ${{ !contains(github.event.pull_request.labels.*.name, 'regression-accepted') }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: callpact replay --base "$BASE" --no-exec --fail-on regression --format text --format github
      - name: Gate
        if: ${{ !cancelled() }}
        run: callpact replay --format text --format github --format html=report.html
      - name: Find rules that can never fire
        run: callpact probe
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: callpact-report
          path: report.html

  # Run by hand: records what is missing or stale, and hands it over as a patch for `git apply`.
  record:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        suite: [support, billing]
        model: [openai/gpt-5.6, anthropic/claude-haiku-4-5]
    steps:
      - uses: actions/checkout@v7
      - name: Install callpact
        run: curl -fsSL "$CALLPACT_ARCHIVE" | sudo tar -xz -C /usr/local/bin --strip-components 1 --wildcards '*/callpact'
      - name: Record
        env:
          MODEL: ${{ matrix.model }}
          SUITE: ${{ matrix.suite }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: callpact record --model "$MODEL" "$SUITE"
      - name: Keep what was recorded, even after a failure
        if: always()
        run: git add transcripts && git diff --cached >recordings.patch
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: recordings-${{ strategy.job-index }}
          path: recordings.patch
