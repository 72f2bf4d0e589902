package recorder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/replay"
)

// failedRequests ends an agent that retries for ever.
const failedRequests = 100

func (s *session) askAgent(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	c := task.slot.Case
	tap := s.newTap(ctx, c)
	if earlier := s.earlierRecording(task); earlier != nil && earlier.Origin == transcript.Agent {
		tap.earlierAnswers = replay.AnswersOf(s.Suite, earlier)
	}
	_, err := proxy.Run(tap.ctx, s.Workspace.Root, s.Suite.Suite, c, s.options.Agent, tap)
	return tap.finish(err)
}

// tap forwards an agent's requests as they come, streams the responses back, and keeps the exchanges.
type tap struct {
	session   *session
	task      *value.Value
	ctx       context.Context
	stop      context.CancelCauseFunc
	upstream  upstream
	faults    *fault.Striker
	turnLimit int

	requests   proxy.Requests
	inFlight   sync.WaitGroup
	mutex      sync.Mutex
	exchanges  []*exchange
	others     []*other
	otherBytes int
	// earlierAnswers is nil once a request has had none.
	earlierAnswers *replay.Answers
	// clock counts the starts of requests and responses.
	clock    int
	answered int
	// progress follows the user's turns, and earlier counts the answers to those before the present one.
	progress conversation.Progress
	earlier  int
	cutShort bool
	finished bool
}

type exchange struct {
	wire.Exchange
	// err says why the exchange does not belong in a transcript.
	err    error
	reader *io.PipeReader
	// settled is closed once the response is whole.
	settled chan struct{}
	// isFault says that one of the case's faults gave the response.
	isFault bool
	// began and answered are by the tap's clock.
	began, answered int

	// These are known once threads are found: the reply, and the exchange that goes on from it.
	reply wire.Reply
	next  *exchange
}

// newTap returns the transport for one case of a connected session.
func (s *session) newTap(ctx context.Context, c *suite.Case) *tap {
	t := &tap{
		session:   s,
		task:      s.Task(c, s.isScript()),
		upstream:  s.upstream,
		faults:    fault.NewStriker(c.Faults),
		turnLimit: s.For(c).TurnLimit(),
		progress:  conversation.Progress{Turns: c.UserTurns()},
	}
	if s.isScript() {
		t.upstream = &scripted{upstream: s.upstream, turns: c.Script.Items()}
	}
	t.ctx, t.stop = context.WithCancelCause(ctx)
	return t
}

// Manner says what the agent is run for.
func (t *tap) Manner() proxy.Manner { return t.session.manner() }

// RoundTrip forwards one request.
func (t *tap) RoundTrip(r *http.Request) (*http.Response, error) {
	to := proxy.DestinationOf(r, t.session.Services)
	if t.task.Get("faults") != nil {
		t.awaitReplies()
	}
	if struck := t.faults.Service(to.Service); struck != nil {
		return struck, nil
	}
	if to.Service == "" && strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		const reason = "the agent asks over a WebSocket, which cannot be recorded; let its client use HTTP"
		t.stop(errors.New(reason))
		return proxy.Refusal(http.StatusBadRequest, reason), nil
	}
	if !to.AsksModel(r) {
		return t.forwardOther(r, to)
	}
	request, text, refusal := t.requests.Read(r)
	if refusal != nil {
		return refusal, nil
	}
	if reason := wire.Background(request.Request); reason != "" {
		t.stop(errors.New(reason))
		return proxy.Refusal(http.StatusBadRequest, reason), nil
	}
	if shown := t.faults.Request(request.Codec, request.Request); shown != request.Request {
		request.Request, text = shown, shown.JSON()
	}
	reader, writer := io.Pipe()
	x := &exchange{Exchange: request, reader: reader, settled: make(chan struct{})}
	if !t.admit(x) {
		return proxy.Refusal(http.StatusBadRequest, "the conversation was cut short by max_turns"), nil
	}
	if blow := t.faults.Model(request); blow != nil {
		t.takeBlow(x, to, blow)
		return blow.HTTP(), nil
	}
	if kept := t.reuse(x, to); kept != nil {
		t.settle(x, nil)
		return kept, nil
	}
	began := time.Now()
	response, judge, err := t.upstream.Open(t.ctx, r, to, text, &x.Exchange)
	t.mutex.Lock()
	t.clock++
	x.answered = t.clock
	t.mutex.Unlock()
	if err != nil {
		t.settle(x, err)
		return nil, errors.New(t.session.redactor().Text(err.Error()))
	}
	upstream := *response
	upstream.Header = response.Header.Clone()
	keep := func(relay io.Writer) (err error) {
		x.Response, err = provider.Capture(&upstream, began, relay)
		if err != nil {
			t.settle(x, err)
		} else {
			t.settle(x, judge(x.Response, upstream.Header))
		}
		return err
	}
	if response.StatusCode < http.StatusBadRequest {
		response.Body = reader
		go func() { writer.CloseWithError(keep(heedless{writer})) }()
		return response, nil
	}
	// An error is read whole: it may echo the key, and a model's own bad call must not be retried away.
	_ = keep(io.Discard) // the exchange holds the failure
	if x.err == nil {
		response.Header.Set("X-Should-Retry", "false")
	}
	response.Header.Del("Content-Length")
	response.Body = io.NopCloser(strings.NewReader(t.session.keys().Body(x.Body)))
	response.ContentLength = -1
	return response, nil
}

// heedless lets a response be kept whole when the agent stops reading it early.
type heedless struct{ io.Writer }

func (h heedless) Write(p []byte) (int, error) {
	_, _ = h.Writer.Write(p)
	return len(p), nil
}

func (t *tap) admit(x *exchange) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.progress.Turns) > 1 && !t.cutShort && t.progress.See(wire.Messages(x.Codec, x.Request)) {
		t.earlier = t.answered
	}
	if t.finished || t.answered-t.earlier >= t.turnLimit {
		t.cutShort = t.cutShort || !t.finished
		return false
	}
	t.clock++
	x.began, t.exchanges, t.answered = t.clock, append(t.exchanges, x), t.answered+1
	t.inFlight.Add(1)
	return true
}

func (t *tap) settle(x *exchange, err error) {
	defer t.inFlight.Done()
	defer close(x.settled)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	x.err = err
	if err != nil || x.isFault {
		t.answered--
	} else {
		t.faults.Answered(x.Codec, x.Response)
	}
	if _, fatal := errors.AsType[*provider.FatalError](err); fatal || errors.Is(err, errMisfit) {
		t.stop(err)
	} else if err != nil && len(t.exchanges)-t.answered > failedRequests {
		t.stop(fmt.Errorf("the agent keeps retrying after: %w", err))
	}
}

// finish returns the transcript, given how the agent ended.
func (t *tap) finish(agentErr error) (*transcript.Transcript, error) {
	t.mutex.Lock()
	t.finished = true
	t.mutex.Unlock()
	for _, x := range t.exchanges {
		x.reader.Close()
	}
	t.inFlight.Wait()
	stopped := context.Cause(t.ctx)
	t.stop(nil)
	if stopped != nil {
		return nil, stopped
	}
	s := t.session
	recording := &transcript.Transcript{
		Model:       s.Name,
		Origin:      transcript.Agent,
		Recorded:    now(),
		Task:        t.task,
		CutShort:    t.cutShort,
		OwnModels:   s.ownModels,
		KeepsOthers: true,
		Struck:      t.faults.Struck(),
	}
	turns, err := t.turns(agentErr != nil)
	if err != nil {
		return nil, err
	}
	for _, x := range turns {
		recording.Observe(x.Exchange, s.AgentMode()).Fault = x.isFault
	}
	if err := t.keepOthers(recording, turns); err != nil {
		return nil, err
	}
	recording.Seal(s.redactor())
	switch {
	case len(recording.Turns) == 0 && agentErr == nil:
		return nil, errors.New(
			"the agent asked no model for an answer; let it send its requests through the client or base URL that it is given",
		)
	case agentErr == nil:
	case len(recording.Turns) == 0 || !errors.Is(agentErr, proxy.ErrExited):
		return nil, agentErr
	case s.gather != nil: // leaving it out would hide just the answers that break the agent
		recording.Crashed = !recording.EndsInRefusal()
	case !recording.EndsInRefusal():
		return nil, agentErr
	}
	return recording, nil
}

// turns returns the exchanges to keep, in order. Those of an agent that failed stay as they came, so that the last is
// what ended it.
func (t *tap) turns(failed bool) (turns []*exchange, err error) {
	for i, x := range t.exchanges {
		// A failure in transport is forgotten once the agent's own retry has got through.
		repeats := func(later *exchange) bool { return value.Equal(later.Request, x.Request) }
		if x.isFault && slices.ContainsFunc(t.exchanges[i+1:], x.isAskedAgain) {
			continue
		}
		if x.err == nil {
			turns = append(turns, x)
		} else if !slices.ContainsFunc(t.exchanges[i+1:], repeats) {
			return nil, x.err
		}
	}
	threads := findThreads(turns, t.session.Volatile)
	if failed {
		return turns, nil
	}
	// A user's several turns come one after another, however the agent holds them.
	return inOrder(threads, len(t.progress.Turns) < 2), nil
}
