package replay

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/run/playback"
)

// Transport answers a Go agent's requests from one case's transcript. It never forwards one.
type Transport struct{ player *playback.Player }

// NewTransport returns the transport for a model's recording of a case, in the workspace at dir.
func NewTransport(dir, suite, model, caseID string) (*Transport, error) {
	s, _, err := playback.OpenCase(dir, suite, caseID)
	if err != nil {
		return nil, err
	}
	t, err := s.Store.Load(filename.Name(model), transcript.FileName(caseID, 1))
	if err != nil {
		return nil, fmt.Errorf("%w; record the case first", err)
	}
	return &Transport{s.NewPlayer(t)}, nil
}

// RoundTrip serves the recorded response to a request with the same meaning.
// Any other request gets a 400 that says how it differs.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) { return t.player.RoundTrip(r) }

// Close reports whether the transcript is stale: a request had no recording, or a recording no request.
func (t *Transport) Close() (err error) {
	for _, cause := range t.player.Causes() {
		err = errors.Join(err, errors.New("the recording is stale: "+cause.Key()))
	}
	return err
}
