package shadow

import (
	"context"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Job is the work of shadowing one recording.
type Job struct {
	Original *Original
	// Manner says how the model is asked today, and Flags are the mode and params beyond the suite's.
	Manner, Flags *value.Value
	// Earlier, if set, is a transcript whose answers are kept as far as they would be asked for in the same way today.
	Earlier *transcript.Transcript
	// Redactor is the one that Earlier was stored under.
	Redactor *redact.Redactor
}

// Model is the way to the model that shadows.
type Model struct {
	// Context and Setup hold what is the same at every step.
	Context *transcript.Context
	Setup   wire.Setup
	// Told puts a result into words.
	Told func(conversation.Event) wire.Outcome
	Send func(ctx context.Context, request string, stream bool) (wire.Response, error)
}

// Ask fills a new transcript with the model's answer at each step. It calls checkpoint after each fresh answer but
// the last, so that a run that is stopped can go on from there.
func (j Job) Ask(ctx context.Context, model Model, t *transcript.Transcript, checkpoint func() error) error {
	steps := j.Original.Steps
	t.Origin = transcript.Shadow
	t.Shadow = &transcript.Shadowing{Run: Followed(t.Model), Recording: j.Original.Fingerprint, Total: len(steps)}
	retelling := wire.Retelling{Codec: model.Context.Codec(), Told: model.Told}
	answered := j.answered()
	var shared *transcript.Context
	var soFar []conversation.Event
	for i, step := range steps {
		if meaning := j.meaningAt(step); shared == nil || !value.Equal(meaning, shared.Suite) {
			retelling.Aliases = wire.Aliases{Codec: retelling.Codec, Tools: recorded.Tools(step.Tools)}
			retelling.Setup = step.setup(model.Setup, retelling.Aliases.Sent())
			shared = new(*model.Context)
			shared.Suite = meaning
			shared.Request = shared.Codec().Envelope(retelling.Setup)
		}
		if step.Fault == "" {
			retelling.Add(step.retold())
		} else {
			soFar = append(soFar, step.retold()...)
			retelling.Clear()
			retelling.Add(step.WithFault(soFar))
		}
		t.Shadow.Steps = append(t.Shadow.Steps, step.Step)
		if i < answered {
			t.Append(j.Earlier.Turns[i].Context, j.Earlier.Items(i), j.Earlier.Turns[i].Response)
			continue
		}
		response, err := model.Send(ctx, shared.With(retelling.Items).JSON(), shared.Stream)
		if err != nil {
			return err
		}
		t.Append(shared, retelling.Items, response)
		if i == len(steps)-1 {
			break
		}
		if err := checkpoint(); err != nil {
			return err
		}
	}
	return nil
}

// answered counts the first steps that need no asking.
func (j Job) answered() int {
	if j.Earlier == nil || j.Earlier.Shadow == nil {
		return 0
	}
	count := 0
	for count < min(len(j.Earlier.Turns), len(j.Original.Steps)) && j.asksTheSame(count) {
		count++
	}
	return count
}

// asksTheSame reports whether a step would be put to the model as Earlier has it.
func (j Job) asksTheSame(index int) bool {
	then := j.Earlier.Turns[index].Context
	step := j.Original.Steps[index]
	return value.Equal(then.Flags, j.Redactor.Value(j.Flags)) &&
		value.Equal(then.Suite, j.Redactor.Value(j.meaningAt(step))) &&
		value.Equal(history(j.Earlier.Shadow.Steps[index]), history(step.Step))
}

func history(step transcript.Step) *value.Value {
	return value.NewObject(
		"before", step.Before,
		"fault", value.UnlessZero(step.Fault),
		"call", value.UnlessZero(step.Call),
	)
}

// meaningAt is a context's Suite for a step. Tools that came from a request are `offered`, and their schemas hold
// beside the suite's.
func (j Job) meaningAt(step Step) *value.Value {
	meaning := j.Manner.With("system", value.NewString(step.System)).With("answer", step.Answer)
	if step.Requested {
		return meaning.With("offered", step.Tools)
	}
	return meaning.With("tools", step.Tools)
}

// setup adds the step's instructions, tools and form of answer to what all steps share.
func (s Step) setup(setup wire.Setup, tools []conversation.Tool) wire.Setup {
	setup.System = s.System
	setup.Tools = tools
	for i, tool := range setup.Tools {
		setup.Tools[i].Parameters = nil
		if tool.Parameters.Given() {
			setup.Tools[i].Parameters = schema.Normalise(tool.Parameters)
		}
	}
	if s.Answer != nil {
		setup.Answer = schema.Normalise(s.Answer)
	}
	if setup.Style.InText() && len(setup.Tools) > 0 {
		preamble := wire.Preamble(setup.Tools, setup.Style, setup.Answer)
		setup.System = strings.TrimPrefix(setup.System+"\n\n"+preamble, "\n\n")
	}
	return setup
}

// retold returns what the model is shown of the step. Spoken calls are in the text already.
func (s Step) retold() []conversation.Event {
	events := slices.Clone(s.Shown)
	if s.Spoken {
		for i := range events {
			events[i].Calls = nil
		}
	}
	return events
}
