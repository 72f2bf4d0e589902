package replay

import (
	"fmt"
	"net/http"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/awsstream"
)

// Transport answers a Go agent's requests from one case's transcript. It never forwards one.
type Transport struct{ player *player }

// NewTransport returns the transport for a model's recording of a case, in the workspace at dir.
func NewTransport(dir, suite, model, caseID string) (*Transport, error) {
	suites, err := cases.Select(dir, []string{suite}, nil)
	if err == nil {
		_, err = suites[0].Need(caseID)
	}
	if err != nil {
		return nil, err
	}
	t, err := suites[0].Store.Load(filename.Name(model), transcript.FileName(caseID, 1))
	if err != nil {
		return nil, fmt.Errorf("%w; record the case first", err)
	}
	return &Transport{newPlayer(suites[0], t)}, nil
}

// RoundTrip serves the recorded response to a request with the same meaning.
// Any other request gets a 400 that says how it differs.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	return awsstream.Toward(t.player).RoundTrip(r)
}

// Close reports whether the transcript is stale: a request had no recording, or a recording no request.
func (t *Transport) Close() error { return staleError(t.player.causes()) }
