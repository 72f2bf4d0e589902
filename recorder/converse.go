package recorder

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// talk is one case being recorded.
type talk struct {
	// Suite has only the tools that the case is offered.
	*suite.Suite
	transcript *transcript.Transcript
	by         *route
	items      []value.Value
	reader     *recorded.Reader
	judge      *judge.Judge
	tools      toolserver.Tools
	faults     *fault.Striker
	// earlier is nil once a request has differed from it.
	earlier *transcript.Transcript
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// converse holds a case's conversation with the model, or plays its script.
func (s *session) converse(ctx context.Context, by *route, task *Task) (t *transcript.Transcript, err error) {
	c := task.slot.Case
	offer := s.For(c)
	by, err = s.routeFor(by, offer)
	if err != nil {
		return nil, err
	}
	t = &transcript.Transcript{
		Model:    s.Name,
		Origin:   transcript.Direct,
		Recorded: now(),
		Task:     s.Task(c, s.model == nil),
	}
	if s.model == nil {
		t.Origin, t.Recorded = transcript.Scripted, ""
	}
	held := talk{
		Suite:      offer.Suite.Suite,
		transcript: t,
		by:         by,
		faults:     fault.NewStriker(c.Faults),
		earlier:    s.earlierRecording(task),
		reader:     recorded.NewCaseReader(t, offer.Suite.Suite, c),
	}
	held.tools = toolserver.Tools{Root: s.Workspace.Root, Suite: held.Suite}
	held.judge = judge.New(&held.Contract, held.reader.Conversation, judge.Options{Intent: c.Intent})
	defer held.tools.Close()
	if s.model == nil {
		err = held.play(ctx, c.Script)
	} else {
		err = held.ask(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	t.Struck = held.faults.Struck()
	t.Seal(s.redactor())
	return t, nil
}

func (t *talk) play(ctx context.Context, script *value.Value) error {
	for _, steps := range script.Items() {
		turn := t.transcript.Append(t.by.context, nil, transcript.Authored(t.by.context.Model, steps.Items()))
		t.reader.Reply()
		if _, err := t.act(ctx, turn, true); err != nil {
			return err
		}
	}
	return nil
}

// ask sends each of the user's turns once the model has answered the last in prose.
func (t *talk) ask(ctx context.Context, c *suite.Case) error {
	if err := t.addEarlier(c.Earlier); err != nil {
		return err
	}
	if c.GoesOnFromResults() {
		_, err := t.answer(ctx)
		return err
	}
	for _, message := range append([]suite.Message{c.Opening()}, c.Later...) {
		item, err := itemOf(t.by.context.Codec(), message)
		if err != nil {
			return err
		}
		t.add(item)
		if answered, err := t.answer(ctx); err != nil || !answered {
			return err
		}
	}
	return nil
}

// addEarlier adds the messages before the prompt. Their calls are another model's, as far as this one knows.
func (t *talk) addEarlier(messages []suite.Message) error {
	asked := t.by.context
	retelling := wire.Retelling{
		Codec: asked.Codec(),
		Setup: wire.Setup{Model: t.by.model.Name, Style: asked.Style, Tools: recorded.Tools(asked.Suite.Get("tools"))},
		Told:  func(e conversation.Event) wire.Outcome { return wire.Outcome{Text: e.Text, IsError: e.IsError} },
	}
	calls := 0
	for _, message := range messages {
		if message.Calls != nil {
			retelling.Add(recorded.EarlierEvents(message.Value(), calls))
			calls += len(message.Calls.Kids)
			continue
		}
		item, err := itemOf(asked.Codec(), message)
		if err != nil {
			return err
		}
		retelling.Items = append(retelling.Items, *item)
	}
	t.items = retelling.Items
	return nil
}

func itemOf(codec wire.Codec, message suite.Message) (*value.Value, error) {
	if message.Parts != nil {
		return codec.Illustrated(message.Parts)
	}
	return codec.Message(message.Role, message.Content), nil
}

func (t *talk) add(items ...*value.Value) {
	t.items = append(t.items, value.NewArray(items...).Kids...)
}

// answer lets the model work on one of the user's turns, and reports whether it ended in prose.
func (t *talk) answer(ctx context.Context) (inProse bool, err error) {
	asked := t.by.context
	for left := t.MaxTurns - 1; ; left-- {
		response, err := t.send(ctx)
		if err != nil {
			return false, err
		}
		turn := t.transcript.Append(asked, t.items, response)
		reply := t.reader.Reply()
		outcomes, err := t.act(ctx, turn, left == 0)
		switch {
		case err != nil:
			return false, err
		case len(reply.Calls) == 0:
			t.add(wire.ContinueText(asked.Codec(), reply, nil)...)
			return reply.Error == "" && strings.TrimSpace(reply.Text) != "", nil
		case left == 0:
			t.transcript.CutShort = true
			return false, nil
		case asked.Style.InText():
			t.add(wire.ContinueText(asked.Codec(), reply, outcomes)...)
		default:
			t.add(asked.Codec().Continue(reply, outcomes)...)
		}
	}
}

// act runs the valid calls of the turn that was just read, and returns what the model is to be told about each call.
// Where no model will hear it, a tool that has no way to run is passed over.
func (t *talk) act(ctx context.Context, turn *transcript.Turn, unheard bool) (outcomes []wire.Outcome, err error) {
	answers, err := t.judge.Advance()
	if err != nil {
		return nil, err
	}
	t.faults.Answered(turn.Context.Codec(), turn.Response)
	for i, call := range answers[0].Calls {
		if !call.MayRun() {
			outcomes = append(outcomes, wire.Outcome{Text: call.Refusal(), IsError: true})
		} else if !unheard || t.tools.CanRun(t.Tool(call.Tool)) {
			run := transcript.ToolRun{Call: i + 1}
			result, err := t.execute(ctx, call, &run)
			if err != nil {
				return nil, err
			}
			outcomes = append(outcomes, outcomeOf(result))
			turn.Runs = append(turn.Runs, run)
		}
	}
	t.reader.Results()
	return outcomes, nil
}

// execute runs a call, and again for as long as its contract says retry.
func (t *talk) execute(
	ctx context.Context,
	call judge.Call,
	run *transcript.ToolRun,
) (result *conversation.Result, err error) {
	for attempt := 1; ; attempt++ {
		result, run.Source = t.faults.Tool(call.Tool), transcript.FromFault
		if result == nil {
			result, run.Source, err = t.tools.Run(ctx, t.Tool(call.Tool), call.Arguments, attempt)
		}
		if err != nil {
			return nil, err
		}
		stored := result.Value()
		if run.Source == transcript.FromFault {
			result.Attempt = attempt
			stored = result.Value().With("fault", value.NewBool(true))
		}
		run.Attempts = append(run.Attempts, *stored)
		decision := t.judge.Weigh(t.reader.Number(run.Call), result)
		if decision.Disposition != contract.Retry {
			return result, nil
		}
		if run.Source != transcript.FromServer {
			continue // waiting would not change it
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(decision.Backoff):
		}
	}
}

func outcomeOf(result *conversation.Result) wire.Outcome {
	said := result.Payload
	if !result.Succeeded() && !said.Given() {
		said = value.NewObject("error", cmp.Or(result.Error, "error"))
	} else if result.Error != "" && said.Get("code") == nil {
		said = value.NewObject("error", result.Error, "detail", said)
	}
	if said.Is(value.String) {
		return wire.Outcome{Text: said.Text, IsError: !result.Succeeded()}
	}
	return wire.Outcome{Text: said.JSON(), IsError: !result.Succeeded()}
}
