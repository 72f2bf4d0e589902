package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/value"
)

// How a test ends, if it does not pass. One that is blocked failed in its setup.
const (
	failed  = "failed"
	blocked = "blocked"
	skipped = "skipped"
)

// Test is one test that waits to be held, or the setup of a fixture that tests share.
type Test struct {
	ID     string
	Shared bool
	// Marker is the JSON of what the test expects and of its faults, or "".
	Marker string
	// Verdict, where it is set before the test is let go, fails it in its runner's own report.
	Verdict string

	runner              *runner
	transport           http.RoundTripper
	held, ended, served chan struct{}
	asked               atomic.Bool
	reached             atomic.Pointer[error]
	outcome, output     string
	err                 error
}

type testKey struct{}

// In returns a context in which Run holds this test, and starts no program.
func (t *Test) In(ctx context.Context) context.Context { return context.WithValue(ctx, testKey{}, t) }

// TestIn returns the context's test, or nil.
func TestIn(ctx context.Context) *Test {
	t, _ := ctx.Value(testKey{}).(*Test)
	return t
}

// Hold lets the test run against a transport, and returns how it failed. Without one, every request is refused.
// A test runs once, so later calls only return the same.
func (t *Test) Hold(transport http.RoundTripper) error {
	select {
	case <-t.held:
		return t.err
	default:
	}
	t.transport = transport
	close(t.held)
	select {
	case <-t.runner.ctx.Done():
		t.err = context.Cause(t.runner.ctx)
	case <-t.ended:
		if reached := t.reached.Load(); reached != nil {
			t.err = fmt.Errorf("the test %w", *reached)
		} else if t.outcome == failed || t.outcome == blocked {
			t.err = fmt.Errorf("the test %w%s", ErrExited, indented(t.output))
		}
	}
	return t.err
}

// Asked reports whether the test asked a model.
func (t *Test) Asked() bool { return t.asked.Load() }

// Skipped reports whether the test, once held, was skipped.
func (t *Test) Skipped() bool { return t.err == nil && t.outcome == skipped }

// Blocked reports whether the test, once held, failed in its setup.
func (t *Test) Blocked() bool { return errors.Is(t.err, ErrExited) && t.outcome == blocked }

// lane is one worker's proxy.
type lane struct {
	runner *runner
	proxy  *Proxy
	// open are the running test and the shared fixtures that it is setting up, under the runner's mutex.
	open []*Test
}

func (l *lane) begin(m message, wait *func() any) error {
	if len(l.open) > 0 && !m.Shared {
		return fmt.Errorf(
			"run %s and %s at once in one worker, so their requests cannot be told apart; run them one after the other",
			l.open[0].ID, m.ID,
		)
	}
	r := l.runner
	t := &Test{
		ID:     m.ID,
		Shared: m.Shared,
		Marker: string(m.Marker),
		runner: r,
		held:   make(chan struct{}),
		ended:  make(chan struct{}),
		served: make(chan struct{}),
	}
	l.open = append(l.open, t)
	*wait = func() any {
		<-t.held
		return nil
	}
	r.handlers.Go(func() {
		defer close(t.served)
		turn, _ := r.turns.LoadOrStore(t.ID, new(sync.Mutex))
		turn.(*sync.Mutex).Lock()
		defer turn.(*sync.Mutex).Unlock()
		r.each(t)
		_ = t.Hold(nil) // in case each did not
	})
	return nil
}

func (l *lane) end(m message, wait *func() any) {
	if last := len(l.open) - 1; last >= 0 {
		t := l.open[last]
		t.outcome = m.Outcome
		t.output = m.Output
		l.open = l.open[:last]
		*wait = func() any {
			<-t.served
			if t.Verdict == "" {
				return nil
			}
			return reply{Failure: t.Verdict}
		}
		close(t.ended)
	}
}

// judged is a transport that can say what it has seen so far.
type judged interface {
	Calls() (*value.Value, error)
}

// calls returns the verdicts of the running test's calls.
func (l *lane) calls() any {
	t := l.running()
	if t == nil {
		return reply{Failure: "no test is running"}
	}
	transport, knows := t.transport.(judged)
	if !knows {
		return reply{Calls: json.RawMessage("[]")}
	}
	calls, err := transport.Calls()
	if err != nil {
		return reply{Failure: err.Error()}
	}
	return reply{Calls: json.RawMessage(calls.JSON())}
}

// running returns the test or the fixture that is under way, or nil.
func (l *lane) running() *Test {
	l.runner.mutex.Lock()
	defer l.runner.mutex.Unlock()
	if len(l.open) == 0 {
		return nil
	}
	return l.open[len(l.open)-1]
}

// reached fails the running test, or else the whole run.
func (l *lane) reached(err error) {
	if t := l.running(); t != nil {
		t.reached.CompareAndSwap(nil, &err)
	} else {
		l.runner.stop(err)
	}
}

// RoundTrip hands a request to the test that is running.
func (l *lane) RoundTrip(r *http.Request) (*http.Response, error) {
	t := l.running()
	if t == nil {
		return nil, l.runner.fail(fmt.Errorf(
			"made a request outside any test (%s %s); move it into a test or a pytest fixture",
			r.Method, r.URL.Path,
		))
	}
	if <-t.held; DestinationOf(r, nil).AsksModel(r) {
		t.asked.Store(true)
	}
	if t.transport == nil {
		return Refusal(http.StatusBadRequest, "this request was not recorded"), nil
	}
	return t.transport.RoundTrip(r)
}
