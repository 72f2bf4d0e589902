#!/bin/sh
# Lints and type-checks the HTML report's script, then tests the page in headless Chromium.
# It needs npm, and chromium on PATH or named in CHROMIUM. Arguments go to `go test`.
# With SCREENSHOTS=FOLDER, it also saves the page at both widths and in both themes.
set -eu
cd "$(dirname "$0")/../../.."

oxlint=1.99.0
typescript=7.1.2
tools=.cache/browser/oxlint-$oxlint-typescript-$typescript

if [ ! -e "$tools/installed" ]; then
	mkdir -p "$tools"
	npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel=error "oxlint@$oxlint" "typescript@$typescript"
	touch "$tools/installed"
fi

"$tools/node_modules/.bin/oxlint" --deny-warnings --deny correctness --deny suspicious internal/report/page/assets
"$tools/node_modules/.bin/tsc" --checkJs --noEmit --project internal/report/browser/tsconfig.json
go vet -tags browser ./internal/report/browser
go test -tags browser -count=1 "$@" ./internal/report/browser
