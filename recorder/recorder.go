// Package recorder records a Go agent's conversations, through the http.RoundTripper that its SDK is given.
package recorder

import (
	"context"
	"net/http"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/record"
	"github.com/callpact/callpact/internal/run/playback"
)

// Transport sends a Go agent's requests where the agent addressed them, and keeps the exchanges of one case.
// It keeps no header, and takes the keys that it sees out of what it keeps.
type Transport struct {
	session *record.Session
	task    *suite.Case
	tap     *record.Tap
}

// NewTransport returns the transport for a case of a suite with `agent: in-process`, in the workspace at dir.
// The model is PROVIDER/NAME, where NAME is the one that the agent asks for. A nil base is http.DefaultTransport.
func NewTransport(dir, suite, model, caseID string, base http.RoundTripper) (*Transport, error) {
	s, task, err := playback.OpenCase(dir, suite, caseID)
	if err != nil {
		return nil, err
	}
	session, err := record.PlanInProcess(context.Background(), s, record.Options{Model: model, Cases: []string{caseID}}, base)
	if err != nil {
		return nil, err
	}
	return &Transport{session, task, session.NewTap(context.Background(), task)}, nil
}

// RoundTrip forwards a request, and streams its response back.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) { return t.tap.RoundTrip(r) }

// Close writes the transcript. After a failure in transport it writes nothing, and returns that failure.
func (t *Transport) Close() error {
	recording, err := t.tap.Finish(nil)
	if err != nil {
		return err
	}
	return t.session.Keep(t.task, recording)
}
