package recorder

import (
	"context"
	"fmt"

	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// route is the way by which a model is asked directly. One conversation keeps to one route.
type route struct {
	client  *provider.Client
	context *transcript.Context
	model   provider.Model
}

// routeFor returns the route for a case, which has a context of its own if it lists its tools.
func (s *session) routeFor(by *route, offer *playback.Run) (*route, error) {
	if offer == s.Run || s.model == nil {
		return by, nil
	}
	context, err := s.newContext(offer, by.model, by.client)
	return &route{by.client, context, by.model}, err
}

// askDirectly holds a case's conversation, and holds it again over Responses if the provider says that the model needs
// that.
func (s *session) askDirectly(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	t, err := s.converse(ctx, s.route.Load(), task)
	if !provider.NeedsResponses(err) {
		return t, err
	}
	model, ok := s.model.OverResponses()
	if !ok {
		return nil, err
	}
	if err := s.switchTo(model); err != nil {
		return nil, err
	}
	return s.converse(ctx, s.route.Load(), task)
}

// switchTo changes the route of every later conversation, unless another job just has.
func (s *session) switchTo(model provider.Model) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	if s.route.Load().context.Protocol == model.Provider.Protocol {
		return nil
	}
	client, err := s.newClient(model)
	if err != nil {
		return err
	}
	context, err := s.newContext(s.Run, model, client)
	if err != nil {
		return err
	}
	if s.route.Store(&route{client, context, model}); s.options.Notice != nil {
		s.options.Notice(
			fmt.Sprintf("%s is refused on Chat Completions, so this run uses the Responses API from here on", model),
		)
	}
	return nil
}
