package recorder

import (
	"context"
	"net/http"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Transport sends a Go agent's requests where the agent addressed them, and keeps the exchanges of one case.
// It keeps no header, and takes the keys that it sees out of what it keeps.
type Transport struct {
	task Task
	tap  *tap
}

// NewTransport returns the transport for a case of a suite with `agent: in-process`, in the workspace at dir.
// The model is PROVIDER/NAME, where NAME is the one that the agent asks for. A nil base is http.DefaultTransport.
func NewTransport(dir, suite, model, caseID string, base http.RoundTripper) (*Transport, error) {
	suites, err := cases.Select(dir, []string{suite}, nil)
	if err != nil {
		return nil, err
	}
	c, err := suites[0].Need(caseID)
	if err != nil {
		return nil, err
	}
	run, err := plan(context.Background(), suites[0], Options{Model: model, Cases: []string{caseID}, Force: true})
	if err != nil {
		return nil, err
	}
	if base == nil {
		base = http.DefaultTransport
	}
	task := Task{Case: caseID, Sample: 1, slot: playback.Slot{Case: c, Sample: 1}}
	i := slices.IndexFunc(run.Tasks, func(planned Task) bool {
		return planned.Case == caseID && planned.Sample == 1
	})
	if i >= 0 {
		task = run.Tasks[i]
	}
	if err := run.session.connectInProcess(base); err != nil {
		return nil, err
	}
	return &Transport{task, run.session.newTap(context.Background(), c)}, nil
}

// RoundTrip forwards a request, and streams its response back.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	return awsstream.Toward(t.tap).RoundTrip(r)
}

// Close writes the transcript. After a failure in transport it writes nothing, and returns that failure.
func (t *Transport) Close() error {
	recording, err := t.tap.finish(nil)
	if err == nil {
		err = t.tap.session.keep(&t.task, recording)
	}
	return t.tap.session.printable(err)
}
