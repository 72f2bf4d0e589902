// Package proxy runs an agent behind a loopback proxy, and reads its requests.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/process/program"
)

// ErrExited marks the failure of an agent that ended by itself, with an error.
var ErrExited = errors.New("failed")

// Run lets an agent hold a case's conversation through the transport: the Go function if there is one,
// or else the suite's command, behind a loopback proxy.
func Run(ctx context.Context, root string, s *suite.Suite, c *suite.Case, inProcess func(context.Context, *http.Client, string) error, transport http.RoundTripper) error {
	if inProcess != nil {
		if err := inProcess(ctx, &http.Client{Transport: transport}, c.Input()); err != nil {
			return fmt.Errorf("the agent %w: %w", ErrExited, err)
		}
	} else if err := runCommand(ctx, root, s, c, transport); err != nil {
		return fmt.Errorf("the agent (%s) %w", strings.Join(s.Agent, " "), err)
	}
	return nil
}

// promptVariableBytes is below the size at which Linux refuses to start a program.
const promptVariableBytes = 100 << 10

func runCommand(ctx context.Context, root string, s *suite.Suite, c *suite.Case, transport http.RoundTripper) error {
	proxy, err := startProxy(transport, s.Timeouts.Agent)
	if err != nil {
		return fmt.Errorf("has no proxy to talk to: %w", err)
	}
	defer proxy.close()
	env := append(proxy.environment(), "CALLPACT_CASE="+c.ID)
	if len(c.Input()) < promptVariableBytes {
		env = append(env, "CALLPACT_PROMPT="+c.Input())
	}
	p, err := program.Start(root, s.Agent, env, strings.NewReader(c.Input()), nil)
	if err != nil {
		return err
	}
	defer p.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-proxy.idle.C:
		return p.Failure("neither ended nor called the model for %s; mend it, or raise `timeouts: {agent: ...}`", s.Timeouts.Agent.Round(time.Millisecond))
	case <-p.Exited:
	}
	switch {
	case p.ExitErr != nil:
		return fmt.Errorf("%w%w", ErrExited, p.Failure(" (%v)", p.ExitErr))
	case !proxy.wasCalled():
		return p.Failure("never called the proxy; let its SDK take the base URL from the environment: " +
			"OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or OLLAMA_HOST")
	}
	return nil
}

func (p *proxy) environment() []string {
	base := "http://" + p.address + "/" + p.token
	env := []string{
		"OPENAI_BASE_URL=" + base + "/v1", "OPENAI_API_BASE=" + base + "/v1",
		"ANTHROPIC_BASE_URL=" + base, "ANTHROPIC_API_URL=" + base,
		"GOOGLE_GEMINI_BASE_URL=" + base, "GOOGLE_GENAI_USE_VERTEXAI=false",
		"OLLAMA_HOST=" + base, "OLLAMA_API_BASE=" + base,
	}
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY", "OLLAMA_API_KEY"} {
		env = append(env, name+"="+p.token)
	}
	// An HTTP proxy of the user's could not reach this one.
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		env = append(env, name+"="+strings.Trim("127.0.0.1,"+os.Getenv(name), ","))
	}
	return env
}
