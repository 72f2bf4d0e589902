package recorder

import (
	"context"
	"net/http"
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// earlierRecording returns the stale recording whose answers a task may keep, or nil.
func (s *session) earlierRecording(task *Task) *transcript.Transcript {
	if !task.reuses || s.isScript() {
		return nil
	}
	t, err := s.Load(transcript.FileName(task.Case, task.Sample))
	if err != nil || !t.OwnModels && (s.model == nil || t.Context().Model != s.model.String()) {
		return nil
	}
	// A server may have forgotten the reply that a later request would go on from.
	isStateful := func(turn transcript.Turn) bool {
		return wire.Continues(turn.Context.Codec(), turn.Context.Request) != ""
	}
	if slices.ContainsFunc(t.Turns, isStateful) {
		return nil
	}
	return t
}

// isWorthKeeping is false for an error, and for an answer that has lost a secret, which no tool could work with.
func isWorthKeeping(response wire.Response) bool {
	return response.Status < http.StatusBadRequest && !redact.Shows(response.Body)
}

// send returns the earlier answer while every request has been the same, and from then on asks the model.
func (t *talk) send(ctx context.Context) (wire.Response, error) {
	asked, index := t.by.context, len(t.transcript.Turns)
	request := asked.With(t.items)
	if t.earlier != nil && index < len(t.earlier.Turns) {
		then := t.earlier.Exchange(index)
		if then.Codec == asked.Codec() && value.Equal(then.Request, request) && isWorthKeeping(then.Response) {
			return then.Response, nil
		}
	}
	t.earlier = nil
	return t.by.client.Send(ctx, request.JSON(), asked.Stream)
}

// reuse is send for an agent. It returns nil if the model must be asked.
func (t *tap) reuse(x *exchange, to proxy.Destination) *http.Response {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.earlierAnswers == nil {
		return nil
	}
	then, found := t.earlierAnswers.Take(x.Exchange, to)
	if !found || !isWorthKeeping(then.Response) {
		t.earlierAnswers = nil
		return nil
	}
	if x.Request.Get("model") != nil {
		x.Request = x.Request.With("model", then.Request.Get("model"))
	}
	x.Model = then.Model
	x.Response = then.Response
	t.clock++
	x.answered = t.clock
	return proxy.Response(x.Status, x.ContentType, x.Body)
}
