# MODEL, SUITE and BASE_URL are as for the callpact command; ARGS holds any other flags.
CALLPACT := bin/callpact
PREFIX ?=
SELECTION = $(if $(MODEL),--model '$(MODEL)') $(ARGS) $(SUITE)

.PHONY: replay record accept build install test lint

replay: build
	@$(CALLPACT) replay $(SELECTION)

record: build
	@test -n '$(MODEL)' || { echo 'No model is named; give one, as in: make record MODEL=ollama/qwen2.5:7b-instruct' >&2; exit 2; }
	@$(CALLPACT) record $(if $(BASE_URL),--base-url '$(BASE_URL)') $(SELECTION)

accept: build
	@$(CALLPACT) accept $(SELECTION)

build:
	@go build -buildvcs=false -o $(CALLPACT) ./cmd/callpact

install:
	$(if $(PREFIX),GOBIN='$(abspath $(PREFIX))/bin') go install ./cmd/callpact

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}' ./...)); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted" >&2; exit 1; }
	go vet ./...
	go tool staticcheck ./...
