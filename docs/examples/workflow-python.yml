name: callpact

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  # The gate. It needs no key and contacts no model.
  replay:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
      - name: Install the project and callpact
        env:
          # The Linux wheel from `make dist`, wherever your team keeps it.
          WHEEL: ${{ vars.CALLPACT_WHEEL_URL }}
        run: pip install -r requirements.txt "$WHEEL"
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
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: callpact-report
          path: report.html
