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
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/toolserver"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/run/recorded"
)

// talk is one case being recorded.
type talk struct {
	*session
	reader *recorded.Reader
	judge  *judge.Judge
	tools  toolserver.Tools
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// converse holds a case's conversation with the model, or plays its script.
func (s *session) converse(ctx context.Context, by *route, c *suite.Case) (*transcript.Transcript, error) {
	codec, scripted := by.context.Codec(), s.model == nil
	t := &transcript.Transcript{Model: s.Name, Origin: transcript.Direct, Recorded: now(), Task: s.Task(c, scripted)}
	maxTurns, items := s.MaxTurns, value.NewArray(opening(codec, c)...).Kids
	if scripted {
		t.Origin, t.Recorded, maxTurns, items = transcript.Scripted, "", len(c.Script.Kids), nil
	}
	held := talk{session: s, reader: recorded.NewReader(t, &s.Contract), tools: toolserver.Tools{Root: s.Workspace.Root, Suite: s.Suite.Suite}}
	held.judge = judge.New(&s.Contract, held.reader.Conversation, judge.Options{Intent: c.Intent})
	defer held.tools.Close()
	for index, ended := 0, false; index < maxTurns && !ended; index++ {
		response, err := s.respond(ctx, by, c, index, items)
		if err != nil {
			return nil, err
		}
		turn := t.Append(by.context, items, response)
		reply := held.reader.Reply()
		outcomes, err := held.act(ctx, turn, index == maxTurns-1 || scripted)
		switch {
		case err != nil:
			return nil, err
		case scripted:
		case len(reply.Calls) == 0:
			ended = true
		case index == maxTurns-1:
			t.CutShort = true
		case by.context.Style.InText():
			items = append(items, value.NewArray(wire.ContinueText(codec, reply, outcomes)...).Kids...)
		default:
			items = append(items, value.NewArray(codec.Continue(reply, outcomes)...).Kids...)
		}
	}
	t.Seal(s.redactor())
	return t, nil
}

func opening(codec wire.Codec, c *suite.Case) (items []*value.Value) {
	for _, message := range c.Earlier {
		items = append(items, codec.Message(message.Role, message.Content))
	}
	return append(items, codec.Message("user", c.Prompt))
}

func (s *session) respond(ctx context.Context, by *route, c *suite.Case, turn int, items []value.Value) (wire.Response, error) {
	if s.model == nil {
		return transcript.Authored(by.context.Model, c.Script.At(turn).Items()), nil
	}
	return by.client.Send(ctx, by.context.With(items).JSON(), by.context.Stream)
}

// act runs the valid calls of the turn that was just read, and returns what the model is to be told about each call.
// Where no model will hear it, a tool that has no way to run is passed over.
func (t *talk) act(ctx context.Context, turn *transcript.Turn, unheard bool) (outcomes []wire.Outcome, err error) {
	answers, err := t.judge.Advance()
	if err != nil {
		return nil, err
	}
	for i, call := range answers[0].Calls {
		if call.Fault != nil && answers[0].Ending.Trouble() != "" { // the finding's remedy is for the user
			outcomes = append(outcomes, refusal([]contract.Finding{{Message: answers[0].Ending.Trouble()}}))
		} else if call.Bucket != judge.Valid {
			outcomes = append(outcomes, refusal(call.Findings))
		} else if !unheard || t.tools.CanRun(t.Tool(call.Tool)) {
			run := transcript.ToolRun{Call: i + 1}
			result, err := t.execute(ctx, call, &run)
			if err != nil {
				return nil, err
			}
			outcomes, turn.Runs = append(outcomes, outcomeOf(result)), append(turn.Runs, run)
		}
	}
	t.reader.Results()
	return outcomes, nil
}

// execute runs a call, and again for as long as its contract says retry.
func (t *talk) execute(ctx context.Context, call judge.Call, run *transcript.ToolRun) (result *conversation.Result, err error) {
	for attempt := 1; ; attempt++ {
		if result, run.Source, err = t.tools.Run(ctx, t.Tool(call.Tool), call.Arguments, attempt); err != nil {
			return nil, err
		}
		run.Attempts = append(run.Attempts, *result.Value())
		decision := t.judge.Weigh(t.reader.Number(run.Call), result)
		if decision.Disposition != contract.Retry {
			return result, nil
		}
		if run.Source == transcript.FromFixture {
			continue // waiting would not change it
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(decision.Backoff):
		}
	}
}

func refusal(findings []contract.Finding) wire.Outcome {
	text := "The call was not run. Correct this and call again:"
	for _, finding := range findings {
		text += "\n- " + strings.TrimSuffix(finding.Message, ".")
	}
	return wire.Outcome{Text: text, IsError: true}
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
