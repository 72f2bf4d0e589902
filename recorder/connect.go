package recorder

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// connect checks the key, the address and the mode, and prepares what the requests share.
// It contacts nothing.
func (s *session) connect() error {
	switch {
	case s.isScript() && s.Agent == nil:
		s.route.Store(
			&route{context: transcript.BareContext(transcript.AuthoredProtocol, suite.ScriptModel, wire.Tools)},
		)
		return nil
	case s.IsInProcess():
		return s.Spots["agent"].Errorf(
			"an in-process agent is recorded by its own Go test; run: CALLPACT_RECORD=%s go test -count=1",
			s.Name,
		)
	case s.Agent != nil:
		reached := &providers{session: s, clients: map[string]*provider.Client{}}
		s.upstream = reached
		if s.model != nil {
			if _, err := reached.client(*s.model, false); err != nil {
				return err
			}
		}
		return s.findServices()
	}
	client, err := s.newClient(*s.model)
	if err != nil {
		return err
	}
	s.secrets = &client.Secrets
	context, err := s.newContext(s.Run, *s.model, client)
	s.route.Store(&route{client, context, *s.model})
	return err
}

func (s *session) newClient(model provider.Model) (*provider.Client, error) {
	return provider.Connect(model, s.clientOptions())
}

func (s *session) clientOptions() provider.Options {
	o := s.options
	options := provider.Options{
		BaseURL:  o.BaseURL,
		Headers:  o.Headers,
		Timeout:  o.Timeout,
		Retries:  o.Retries,
		Jobs:     o.Jobs,
		OnWait:   o.Notice,
		ForAgent: s.Agent != nil,
	}
	if o.Notice != nil {
		options.OnRetry = func(reason string, wait time.Duration) {
			o.Notice(fmt.Sprintf("trying again in %s: %s", wait.Round(time.Millisecond), reason))
		}
	}
	return options
}

// connectInProcess is connect for a Go agent, whose requests go through base to where it addressed them.
func (s *session) connectInProcess(base http.RoundTripper) error {
	if s.Agent == nil {
		return s.Spot.Errorf("a Go agent is recorded into a suite that says so; add `agent: %s`", suite.InProcess)
	}
	s.upstream = ownTransport{base, s.model, s.secrets}
	return nil
}

func (s *session) newContext(
	offer *playback.Run,
	model provider.Model,
	client *provider.Client,
) (*transcript.Context, error) {
	meaning := offer.Meaning(s.flags)
	setup := wire.Setup{
		Model: s.model.Name, System: offer.System, Style: wire.Tools, Stream: s.options.Stream, Settings: s.Settings,
		Params: playback.Overlay(meaning.Get("params"), s.flags.Get("params")), Dialect: client.Dialect(),
	}
	switch meaning.Get("mode").Str() {
	case suite.Prompted:
		setup.Style = wire.Text
	case suite.Constrained:
		setup.Style = s.model.Provider.Constrained
		if setup.Style == "" {
			return nil, fmt.Errorf(
				"%s cannot enforce a schema, so it cannot be recorded in constrained mode; use --mode native or --mode prompted",
				s.model.Provider.Name,
			)
		}
	}
	for _, tool := range offer.Tools {
		setup.Tools = append(setup.Tools, conversation.Tool{Name: tool.Name, Description: tool.Description})
		if tool.Parameters != nil {
			setup.Tools[len(setup.Tools)-1].Parameters = schema.Normalise(tool.Parameters)
		}
	}
	if answer := s.AnswerSchema(); answer != nil {
		setup.Answer = schema.Normalise(answer)
	}
	if setup.Style.InText() && setup.System != "" {
		setup.System += "\n\n"
	}
	if setup.Style.InText() {
		setup.System += wire.Preamble(setup.Tools, setup.Style, setup.Answer)
	}
	codec := protocol.ByName(model.Provider.Protocol)
	request := codec.Envelope(setup)
	if setup.Style == wire.StrictTools {
		if err := s.checkStrict(&offer.Contract, codec, request); err != nil {
			return nil, err
		}
	}
	return &transcript.Context{
		Protocol: codec.Name(), Model: s.model.String(), Style: setup.Style, Stream: setup.Stream,
		Flags: cmp.Or(s.flags, value.NewObject()), Suite: meaning, Request: request,
	}, nil
}

func (s *session) manner() proxy.Manner {
	manner := proxy.Manner{Scripted: s.isScript()}
	if s.model != nil {
		manner.Providers = []string{s.model.Provider.Name}
	}
	return manner
}
