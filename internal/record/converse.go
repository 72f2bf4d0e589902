package record

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/toolserver"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// conversation is one case being recorded.
type conversation struct {
	*Session
	validator *judge.Validator
	tools     toolserver.Tools
	situation judge.Situation
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// converse holds a case's conversation with the model, or plays its script.
func (s *Session) converse(ctx context.Context, c *suite.Case) (*transcript.Transcript, error) {
	validator, err := s.Judge.Validator(s.context.Style)
	if err != nil {
		return nil, err
	}
	talk := conversation{s, validator, toolserver.Tools{Root: s.Workspace.Root, Suite: s.Suite.Suite}, judge.Situation{Intent: c.Intent}}
	defer talk.tools.Close()
	codec, scripted := s.context.Codec(), s.model == nil
	t := &transcript.Transcript{Model: s.Name, Origin: transcript.Direct, Recorded: now(), Task: s.Task(c, scripted)}
	maxTurns, added := s.MaxTurns, opening(codec, c)
	if scripted {
		t.Origin, t.Recorded, maxTurns, added = transcript.Scripted, "", len(c.Script.Kids), nil
	}
	var items []value.Value
	for index := range maxTurns {
		kept := len(items)
		items = append(items, value.NewArray(added...).Kids...)
		response, err := s.respond(ctx, c, index, items)
		if err != nil {
			return nil, err
		}
		reply := wire.Read(codec, s.context.Style, response.Status, response.Body, index > 0, validator.Offers)
		outcomes, runs, err := talk.act(ctx, reply, index == maxTurns-1 || scripted)
		if err != nil {
			return nil, err
		}
		hide := s.redactor()
		t.Turns = append(t.Turns, transcript.Turn{
			Context: s.context, Base: index, Keep: kept, Add: hide.Value(value.NewArray(added...)).Kids,
			Status: response.Status, ContentType: hide.Text(response.ContentType), Body: hide.Body(response.Body), Runs: runs,
			ElapsedMS: int(response.Elapsed.Milliseconds()), InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens,
		})
		switch {
		case scripted:
		case len(reply.Calls) == 0:
			return t, nil
		case index == maxTurns-1:
			t.CutShort = true
		case s.context.Style.InText():
			added = wire.ContinueText(codec, reply, outcomes)
		default:
			added = codec.Continue(reply, outcomes)
		}
	}
	return t, nil
}

func opening(codec wire.Codec, c *suite.Case) (items []*value.Value) {
	for _, message := range c.Earlier {
		items = append(items, codec.Message(message.Role, message.Content))
	}
	return append(items, codec.Message("user", c.Prompt))
}

func (s *Session) respond(ctx context.Context, c *suite.Case, turn int, items []value.Value) (provider.Response, error) {
	if s.model == nil {
		authored := transcript.AuthoredTurn(s.context, c.Script.At(turn).Items())
		return provider.Response{Status: authored.Status, ContentType: authored.ContentType, Body: authored.Body}, nil
	}
	return s.client.Send(ctx, s.envelope.With(items).JSON(), s.context.Stream)
}

// act runs a reply's valid calls, and returns what the model is to be told about each call.
// Where no model will hear it, a tool that has no way to run is passed over.
func (c *conversation) act(ctx context.Context, reply wire.Reply, unheard bool) (outcomes []wire.Outcome, runs []transcript.ToolRun, err error) {
	answer := c.validator.Answer(reply, c.situation)
	for i := range answer.Calls {
		call := &answer.Calls[i]
		if call.Bucket != judge.Valid {
			outcomes = append(outcomes, refusal(call.Findings))
			continue
		}
		if unheard && !c.tools.CanRun(c.Tool(call.Tool)) {
			continue
		}
		run, err := c.execute(ctx, call)
		if err != nil {
			return nil, nil, err
		}
		run.Call = i + 1
		outcomes, runs = append(outcomes, report(call.Result)), append(runs, run)
	}
	c.situation = c.situation.After(answer)
	return outcomes, runs, nil
}

// execute runs a call, and again for as long as its contract says retry.
func (c *conversation) execute(ctx context.Context, call *judge.Call) (run transcript.ToolRun, err error) {
	for attempt := 1; ; attempt++ {
		var result *contract.Result
		if result, run.Source, err = c.tools.Run(ctx, c.Tool(call.Tool), call.Arguments, attempt); err != nil {
			return run, err
		}
		run.Attempts = append(run.Attempts, *c.redactor().Value(result.Value().Without("elapsed_ms")).With("elapsed_ms", value.UnlessZero(result.ElapsedMS)))
		if c.validator.Dispose(call, result, c.situation); call.Disposition() != contract.Retry {
			return run, nil
		}
		if run.Source == transcript.FromFixture {
			continue // waiting would not change it
		}
		select {
		case <-ctx.Done():
			return run, context.Cause(ctx)
		case <-time.After(call.Decision.Backoff):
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

func report(result *contract.Result) wire.Outcome {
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
