// Package proxy runs an agent behind a loopback proxy, and reads its requests.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/traffic/program"
)

// ErrExited marks the failure of an agent that ended by itself, with an error.
var ErrExited = errors.New("failed")

// Run lets an agent hold a case's conversation through the transport: the Go function if there is one,
// or else the suite's command, behind a loopback proxy. It returns the command's output, if the suite pins that.
func Run(
	ctx context.Context,
	root string,
	s *suite.Suite,
	c *suite.Case,
	inProcess func(context.Context, *http.Client, string) error,
	transport http.RoundTripper,
) (printed string, err error) {
	if test := TestIn(ctx); test != nil {
		return "", test.Hold(transport)
	}
	if inProcess != nil {
		if err := inProcess(ctx, &http.Client{Transport: awsstream.Toward(transport)}, c.Input()); err != nil {
			return "", fmt.Errorf("the agent %w: %w", ErrExited, err)
		}
		return "", nil
	}
	var stdout output
	err = runCommand(ctx, root, s, c, transport, &stdout)
	if err == nil && s.PinsStdout && stdout.overflowed {
		err = fmt.Errorf(
			"printed more than the %d MiB that can be pinned; let it log to standard error",
			limits.StdoutBytes>>20,
		)
	}
	if err != nil {
		err = fmt.Errorf("the agent (%s) %w", strings.Join(s.Agent, " "), err)
	}
	return stdout.text.String(), err
}

// output keeps what a program prints, up to a limit.
type output struct {
	text       strings.Builder
	overflowed bool
}

func (o *output) Write(p []byte) (int, error) {
	o.overflowed = o.overflowed || o.text.Len()+len(p) > limits.StdoutBytes
	if !o.overflowed {
		o.text.Write(p)
	}
	return len(p), nil
}

// promptVariableBytes is below the size at which Linux refuses to start a program.
const promptVariableBytes = 100 << 10

func runCommand(
	ctx context.Context,
	root string,
	s *suite.Suite,
	c *suite.Case,
	transport http.RoundTripper,
	stdout io.Writer,
) error {
	if !s.PinsStdout {
		stdout = nil
	}
	var manner Manner
	if known, is := transport.(mannered); is {
		manner = known.Manner()
	}
	var reached atomic.Pointer[error]
	proxy, err := startFor(s, manner, transport, func(err error) { reached.CompareAndSwap(nil, &err) })
	if err != nil {
		return fmt.Errorf("has no proxy to talk to: %w", err)
	}
	defer proxy.Close()
	env := append(proxy.Environment(), "CALLPACT_CASE="+c.ID)
	if len(c.Input()) < promptVariableBytes {
		env = append(env, "CALLPACT_PROMPT="+c.Input())
	}
	p, err := program.Start(root, s.Agent, env, strings.NewReader(c.Input()), stdout)
	if err != nil {
		return err
	}
	defer p.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-proxy.idle.C:
		return p.Failure(
			"neither ended nor called the model for %s; mend it, or raise `timeouts: {agent: ...}`",
			s.Timeouts.Agent.Round(time.Millisecond),
		)
	case <-p.Exited:
	}
	switch {
	case reached.Load() != nil:
		return *reached.Load()
	case p.ExitErr != nil && !p.RanOutOfInput():
		return fmt.Errorf("%w%w", ErrExited, p.Failure(" (%v)", p.ExitErr))
	case !proxy.wasCalled():
		return p.Failure("never called the proxy; let its SDK take the base URL from the environment: " +
			"OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL, OLLAMA_HOST or its cloud's own")
	}
	return nil
}

// Environment returns the variables that lead a program's clients to the proxy.
func (p *Proxy) Environment() []string {
	// The Agents SDK would upload its traces past the proxy, with a key that is not one.
	env := []string{"OPENAI_AGENTS_DISABLE_TRACING=1"}
	for _, door := range provider.Doors {
		for _, variable := range door.URLs {
			env = append(env, variable[0]+"=http://"+p.address+"/"+p.token+doorMark+door.Name+variable[1])
		}
		for _, name := range door.Keys {
			env = append(env, name+"="+p.token)
		}
	}
	return slices.Concat(env, p.clouds, p.services, p.networkVariables())
}
