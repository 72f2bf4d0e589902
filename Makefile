# MODEL, SUITE and BASE_URL are as for the callpact command; ARGS holds any other flags.
CALLPACT := go run ./cmd/callpact
SELECTION = $(if $(MODEL),--model '$(MODEL)') $(ARGS) $(SUITE)
TAGS := browser,clients,live
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

.PHONY: replay record record-local serve-local accept build install dist lint lint-scripts bench differential \
	test test-race test-browser test-clients test-install test-live

replay:
	@$(CALLPACT) replay $(SELECTION)

record:
	@test -n '$(MODEL)' || { echo 'No model is named; give one, as in: make record MODEL=ollama/qwen2.5:7b-instruct' >&2; exit 2; }
	@$(CALLPACT) record $(if $(BASE_URL),--base-url '$(BASE_URL)') $(SELECTION)

# docs/models.md explains LOCAL, MODES, SERVERS, THREADS and MODEL_CACHE.
record-local:
	@internal/dev/models/serve.sh internal/dev/models/record.sh $(ARGS) $(or $(SUITE),robot-ops reservo)

serve-local:
	@internal/dev/models/serve.sh $(RUN)

accept:
	@$(CALLPACT) accept $(SELECTION)

build:
	@CGO_ENABLED=0 go build -buildvcs=false -o bin/callpact ./cmd/callpact

install:
	$(if $(PREFIX),GOBIN='$(abspath $(PREFIX))/bin') CGO_ENABLED=0 go install ./cmd/callpact

dist:
	@sh internal/dev/release/dist.sh $(PLATFORMS)

lint:
	@unformatted=$$(gofmt -l cmd internal cases golden recorder replay transcripts); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted" >&2; exit 1; }
	go vet -tags $(TAGS) ./...
	GOOS=darwin go vet ./internal/base/... ./internal/traffic/program
	go tool staticcheck -tags $(TAGS) ./...

lint-scripts:
	shellcheck .ci/run $$(git ls-files '*.sh')
	go run $(ACTIONLINT) docs/examples/workflow*.yml

test:
	go test ./...

# Only what starts goroutines, or is shared between them.
test-race:
	go test -race ./golden ./recorder ./replay ./internal/traffic/... ./internal/protocol/provider ./internal/check ./internal/guard ./internal/workspace/...
	go test -race -timeout 30m -run 'TestScripts|TestALearnt' ./cmd/callpact

test-browser:
	internal/report/browser/run.sh

test-clients:
	internal/dev/clients/run.sh $(if $(REPLAYS),-replays $(REPLAYS))
	internal/dev/clients/traces/run.sh
	internal/dev/guards/run.sh
	internal/dev/snippets/run.sh

test-install:
	@sh internal/dev/release/test-install.sh
	@sh internal/dev/release/test-packages.sh

test-live:
	SERVERS='ollama llama-server' internal/dev/models/serve.sh go test -tags live -count=1 -timeout 60m -v -run Live ./cmd/callpact

differential:
	internal/dev/differential/run.sh

bench:
	@sh internal/dev/bench/run.sh $(ARGS)
