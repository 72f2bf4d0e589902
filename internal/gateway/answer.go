package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// asking is an exchange that asks a model for an answer.
type asking struct {
	*exchange
	// Exchange has the client's request.
	wire.Exchange
	offered []conversation.Tool
	style   wire.Style
	history *history
	out     *outlet
}

// attempt is one request to the provider, and what came of it.
type attempt struct {
	wire.Exchange
	number int
	header http.Header
	reply  wire.Reply
	// id is the one under which the provider keeps the reply.
	id string
	// hasCall says that some part of the response is a call's.
	hasCall bool
	answer  judge.Answer
}

func (t *attempt) isRefused() bool {
	return slices.ContainsFunc(t.answer.Calls, func(call judge.Call) bool { return !call.MayRun() })
}

func (x *exchange) answer() error {
	raw, plain, err := x.body()
	if err != nil {
		return err
	}
	a, err := x.read(plain)
	if x.Observe {
		return x.observe(a, raw, err)
	} else if err != nil {
		return err
	}
	return a.enforce(raw)
}

func (x *exchange) read(body string) (*asking, error) {
	request, err := value.ParseRecord(body, nil, x.codec.Traits().ToolsKey)
	if err != nil || !request.Is(value.Object) {
		return nil, failure(http.StatusBadRequest, "the request's body is not a JSON object")
	}
	if reason := x.codec.Unjudgeable(request); reason != "" {
		return nil, failure(http.StatusBadRequest, "%s", reason)
	}
	a := &asking{exchange: x, offered: x.codec.Offered(request)}
	a.Exchange = wire.Exchange{
		Codec:   x.codec,
		Model:   cmp.Or(protocol.ModelInPath(x.request.URL.Path), request.Get("model").Str()),
		Request: request,
		Stream:  x.codec.Streams(x.path, request),
	}
	a.style = wire.StyleOf(x.policy.AgentMode(), x.codec, request)
	a.history = x.memory.historyOf(x.policy, a.Exchange, x.request.Header.Get(conversationHeader), a.offered)
	a.out = newOutlet(a)
	return a, nil
}

// enforce asks until a reply is sound. After the retries it asks once with the tools turned off.
func (a *asking) enforce(raw string) error {
	request := a.history.resumed()
	for number := 1; ; number++ {
		t := &attempt{Exchange: a.Exchange, number: number}
		t.Request = request
		if err := a.ask(t, raw); err != nil {
			return err
		}
		err := a.judge(t)
		a.note(t, err)
		switch {
		case err != nil:
			return err
		case !t.isRefused():
			a.outcome = outcomeOf(t)
			a.history.keep(t, a.out.firstID)
			return a.out.finish(t)
		case number > a.Retries+1:
			a.outcome = dropped
			return a.drop(t)
		}
		if err := a.out.withhold(); err != nil {
			return err
		}
		request = a.history.after(request, a.refusalItems(t))
		if number > a.Retries {
			request = a.Codec.WithoutCalls(request)
		}
	}
}

func outcomeOf(t *attempt) string {
	switch {
	case t.reply.Error != "":
		return failed
	case t.number > 1:
		return corrected
	}
	return passed
}

// ask sends an attempt's request, and passes on what needs no verdict as it comes.
func (a *asking) ask(t *attempt, raw string) error {
	isAsSent := t.Request == a.Request
	if !isAsSent {
		raw = t.Request.JSON()
	}
	var response *http.Response
	var err error
	var sending sync.WaitGroup
	sending.Go(func() { response, err = a.send(raw, isAsSent) })
	a.history.read() // while the provider works
	sending.Wait()
	if err != nil {
		return err
	}
	a.out.begin(response)
	return a.receive(t, response, a.out.take)
}

var buffers = sync.Pool{New: func() any { return new([8 << 10]byte) }}

// receive reads and closes a response, and hands each piece on with the frames that it completes.
func (a *asking) receive(t *attempt, response *http.Response, each func([]byte, []wire.Frame) error) error {
	defer response.Body.Close()
	t.Status, t.header = response.StatusCode, response.Header
	decoder := wire.NewDecoder(a.Codec, t.Status)
	buffer := buffers.Get().(*[8 << 10]byte)
	defer buffers.Put(buffer)
	for size := 0; ; {
		n, err := response.Body.Read(buffer[:])
		if size += n; size > limits.ResponseBytes {
			return fmt.Errorf(
				"the response is larger than the limit of %d MiB; lower its max_tokens",
				limits.ResponseBytes>>20,
			)
		}
		frames := decoder.Feed(buffer[:n])
		if err == io.EOF {
			rest, reply := decoder.End()
			frames = append(frames, rest...)
			t.Body, t.reply = decoder.Body(), reply.As(a.style, true, a.offers)
		}
		t.note(frames)
		if err := cmp.Or(a.hold(n), each(buffer[:n], frames)); err != nil {
			return err
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (t *attempt) note(frames []wire.Frame) {
	for _, frame := range frames {
		t.hasCall = t.hasCall || frame.Call
		for i := range frame.Events {
			t.id = cmp.Or(t.id, replyID(t.Codec, &frame.Events[i]))
		}
	}
}

func replyID(codec wire.Codec, event *value.Value) (id string) {
	for _, path := range codec.Traits().ReplyIDPaths {
		id = cmp.Or(id, wire.AtPath(event, path).Str())
	}
	return id
}

func (a *asking) offers(name string) bool {
	return a.policy.IsOnOffer(name, &conversation.Reply{Offered: a.offered})
}

// judge gives an attempt its verdicts. An error means that the response must not reach the client.
func (a *asking) judge(t *attempt) (err error) {
	reply := &t.reply
	switch {
	case reply.Broken || t.Status/100 == 2 && reply.Error != "" && t.hasCall:
		return errors.New(
			"the provider's response was cut off, or cannot be read; try again",
		) // its words may quote a call
	case reply.Error != "" && t.Status/100 != 2 && a.client.hasBegun():
		return failure(t.Status, "%s", reply.Error)
	case reply.Error != "":
		return nil
	case reply.Unread != "" || t.hasCall && len(reply.Calls) == 0:
		a.Notice(a.policy.exit.Text(cmp.Or(reply.Unread, "a reply has a call outside its first answer")))
		return errors.New(
			"the reply has a part that cannot be read, and that may be a call; the gateway's log names it",
		)
	}
	final := reply.Final(a.style, a.style.InText() || asksForJSON(a.Request), a.offers)
	if len(reply.Calls) > 0 || a.policy.HasRulesOnProse {
		t.answer, err = a.history.try(eventOf(reply, final))
	}
	if err != nil {
		return failure(http.StatusInternalServerError, "the reply cannot be judged: %v", err)
	}
	return nil
}

func asksForJSON(request *value.Value) bool {
	_, isJSON := protocol.AskedFormat(request)
	return isJSON
}

func eventOf(reply *wire.Reply, final string) conversation.Event {
	about := &conversation.Reply{Final: final, Ending: reply.Ending}
	return conversation.Event{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls, Reply: about}
}

// refusalItems tells the model that none of its calls has run, and why.
func (a *asking) refusalItems(t *attempt) []*value.Value {
	outcomes := make([]wire.Outcome, len(t.answer.Calls))
	for i, call := range t.answer.Calls {
		outcomes[i] = wire.Outcome{Text: a.policy.exit.Text(cmp.Or(call.Refusal(), call.HeldBack())), IsError: true}
	}
	if a.style.InText() {
		return wire.ContinueText(t.Codec, t.reply, outcomes)
	}
	return t.Codec.Continue(t.reply, outcomes)
}

// drop ends the response in prose, without the calls of its last attempt.
func (a *asking) drop(t *attempt) error {
	text := conversation.GivenUp(a.out.unsentProse(t))
	answer := wire.Answer{Model: a.Model, Text: text, Number: rand.IntN(math.MaxInt32) + 1}
	rendering := a.Codec.Render(answer)
	if err := a.out.withhold(); err != nil {
		return err
	}
	own := replyID(a.Codec, value.MustParse(rendering.Plain))
	a.history.keepDropped(t, text, a.refusalItems(t), own, a.out.firstID)
	return a.out.finishWith(t, rendering)
}

// note counts and logs an attempt.
func (a *asking) note(t *attempt, fault error) {
	outcome := passed
	switch {
	case fault != nil || t.reply.Error != "":
		outcome = failed
	case t.isRefused() && a.Observe:
		outcome = observed
	case t.isRefused():
		outcome = refused
	}
	a.metrics.count(a.policy.exit, a.Model, t.answer, outcome)
	if a.Journal == nil {
		return
	}
	var secrets redact.Vault
	secrets.AddRequest(a.request.URL, a.request.Header)
	entry := journal.Entry{
		Exchange:       t.Exchange,
		Conversation:   a.history.name(),
		Attempt:        t.number,
		Outcome:        outcome,
		HasCallsInText: a.style.InText() || len(a.offered) == 0 && len(t.reply.Calls) > 0 && !t.hasCall,
		Hide:           secrets.Redactor(a.policy.Redact),
	}
	if err := a.Journal.Write(entry); err != nil {
		a.metrics.unlogged.Inc()
		a.Notice(err.Error())
	}
}
