package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/traffic/program"
)

// Collection is what a test runner found, whether or not it ran it.
type Collection struct {
	// Root is the folder that the files in test ids are relative to.
	Root string
	// Files were read whole, and IDs are all the tests in them.
	Files, IDs []string
	// Unfiltered are files of which no filter left a test out, so that one which did not run was skipped.
	Unfiltered []string
}

// runner is one run of a suite's tests. Each of its workers opens a lane, which is a proxy of its own, so that
// any client in that worker reaches the test that the worker is running.
type runner struct {
	suite  *suite.Suite
	manner Manner
	// isAttached says that the test runner started callpact, and not the reverse.
	isAttached bool
	hide       *redact.Exit
	control    *Proxy
	each       func(*Test)
	ctx        context.Context
	stop       context.CancelCauseFunc
	// turns holds a mutex for each id, since every worker sets a shared fixture up.
	turns sync.Map

	mutex       sync.Mutex
	handlers    sync.WaitGroup
	lanes       []*lane
	collections []Collection
	anyFailed   bool
}

const pluginAdvice = "pytest needs the callpact package installed beside it, and vitest needs `setupFiles: ['callpact/vitest']`"

// RunTests runs the suite's tests, and calls each, concurrently, as one is about to start. A test that fails is no
// error.
func RunTests(ctx context.Context, root string, s *suite.Suite, manner Manner, each func(*Test)) ([]Collection, error) {
	r := &runner{suite: s, manner: manner, each: each}
	if err := r.serve(ctx, func(address string) error { return r.run(root, address) }); err != nil {
		return nil, fmt.Errorf("the tests (%s) %w", strings.Join(s.Agent, " "), err)
	}
	return r.collections, nil
}

// ServeTests is RunTests for a test runner that is running already. It serves the plugins that come to an address, for
// as long as attend runs.
func ServeTests(
	ctx context.Context,
	s *suite.Suite,
	manner Manner,
	each func(*Test),
	attend func(address string) error,
) error {
	r := &runner{suite: s, manner: manner, each: each, isAttached: true}
	return r.serve(ctx, attend)
}

func (r *runner) serve(ctx context.Context, attend func(address string) error) error {
	r.hide = redact.New(redact.Environment(), r.suite.Redact).Exit()
	r.ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	r.control, err = startFor(r.suite, r.manner, r, r.stop)
	if err != nil {
		return err
	}
	go r.acceptPlugins(listener)
	err = attend("tcp://" + listener.Addr().String() + "/" + r.control.token)
	r.mutex.Lock()
	r.stop(errors.New("the test runner ended during this test"))
	r.mutex.Unlock()
	for _, l := range r.lanes {
		l.proxy.Close()
	}
	r.control.Close()
	r.handlers.Wait()
	return err
}

func (r *runner) run(root, address string) error {
	var stdout program.Tail
	env := append(r.control.Environment(), "CALLPACT_TESTS="+address,
		"PYTEST_PLUGINS="+strings.Trim(os.Getenv("PYTEST_PLUGINS")+",callpact._pytest", ","))
	p, err := program.Start(root, r.suite.Agent, env, nil, &stdout)
	if err != nil {
		return err
	}
	defer p.Stop()
	select {
	case <-r.ctx.Done():
	case <-r.control.idle.C:
		return p.Failure(
			"neither ended, started a test nor called the model for %s; mend them, or raise `timeouts: {agent: ...}`",
			r.suite.Timeouts.Agent,
		)
	case <-p.Exited:
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	case len(r.lanes) == 0:
		return p.Failure("never reached callpact; %s%s", pluginAdvice, indented(stdout.String()))
	case p.ExitErr != nil && !r.anyFailed:
		return p.Failure("failed (%v)%s", p.ExitErr, indented(stdout.String()))
	}
	return nil
}

func indented(text string) string {
	return strings.TrimRight(strings.ReplaceAll("\n"+text, "\n", "\n  "), " \n")
}

// RoundTrip takes the requests of a process that has opened no lane.
func (r *runner) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, r.fail(errors.New("made a request that belongs to no test; " + pluginAdvice))
}

func (r *runner) fail(err error) error {
	r.stop(err)
	return err
}
