package recorder

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// askShadow asks the model at each step of another run's conversation, and again over Responses if the provider wants that.
func (s *session) askShadow(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	by := s.route.Load()
	t, err := s.follow(ctx, by, task)
	model, ok := s.model.OverResponses()
	if !ok || !provider.NeedsResponses(err) {
		return t, err
	}
	if err := s.switchTo(model); err != nil {
		return nil, err
	}
	return s.follow(ctx, s.route.Load(), task)
}

func (s *session) follow(ctx context.Context, by *route, task *Task) (*transcript.Transcript, error) {
	file := transcript.FileName(task.Case, task.Sample)
	original, err := s.Original(task.slot.Case)
	if err != nil {
		return nil, err
	} else if len(original.Steps) == 0 {
		return nil, fmt.Errorf("the recording that it shadows answers no user; delete %s", s.Store.NameOf(s.Folder, file))
	}
	retelling := protocol.Retelling{Codec: by.context.Codec()}
	if retelling.Told, err = s.wording(original, task); err != nil {
		return nil, err
	}
	old, done := s.finishedSteps(file, original)
	if old != nil {
		for _, turn := range old.Turns {
			task.oldContexts = append(task.oldContexts, turn.Context.Hash)
		}
	}
	_, of := shadow.Split(s.Name)
	t := &transcript.Transcript{
		Model: s.Name, Origin: transcript.Shadow, Recorded: now(), Task: s.Task(task.slot.Case, false),
		Shadow: &transcript.Shadowing{Run: of, Recording: original.Fingerprint, Total: len(original.Steps)},
	}
	var shared *transcript.Context
	for i, step := range original.Steps {
		if meaning := s.meaningAt(step); shared == nil || !value.Equal(meaning, shared.Suite) {
			shared, retelling.Setup = s.contextAt(by, step, meaning)
		}
		retelling.Add(shown(step))
		if t.Shadow.Steps = append(t.Shadow.Steps, step.Step); i < done {
			t.Append(old.Turns[i].Context, old.Items(i), old.Turns[i].Response)
			continue
		}
		response, err := by.client.Send(ctx, shared.With(retelling.Items).JSON(), shared.Stream)
		if err != nil {
			return nil, err
		}
		// The caller keeps the whole. A forced recording leaves the old one until then, to compare with.
		if t.Append(shared, retelling.Items, response); i < len(original.Steps)-1 && task.Reason != "forced" {
			if err := s.Store.Save(s.sealedCopy(t), task.Case, task.Sample); err != nil {
				return nil, fmt.Errorf("%w: %w", errDisk, err)
			}
		}
	}
	return s.sealedCopy(t), nil
}

func (s *session) sealedCopy(t *transcript.Transcript) *transcript.Transcript {
	sealed := *t
	sealed.Turns, sealed.Shadow = slices.Clone(t.Turns), new(*t.Shadow)
	sealed.Seal(s.redactor())
	return &sealed
}

// finishedSteps returns the transcript in a file, if any, and how many of its first steps would be asked the same today.
func (s *session) finishedSteps(file string, original *shadow.Original) (old *transcript.Transcript, done int) {
	old, err := s.Load(file)
	if err != nil || old.Shadow == nil { // planning has reported a broken one
		return nil, 0
	}
	for ; !s.options.Force && done < min(len(old.Turns), len(original.Steps)); done++ {
		then, step := old.Turns[done].Context, original.Steps[done]
		if !value.Equal(then.Flags, s.Redactor.Value(s.flags)) || !value.Equal(then.Suite, s.Redactor.Value(s.meaningAt(step))) ||
			!value.Equal(value.NewObject("before", old.Shadow.Steps[done].Before), value.NewObject("before", step.Before)) {
			break
		}
	}
	return old, done
}

// meaningAt is a context's Suite for a step. Tools that came from a request are `offered`, and their schemas hold beside the suite's.
func (s *session) meaningAt(step shadow.Step) *value.Value {
	meaning := playback.Manner(s.Meaning(s.flags)).With("system", value.NewString(step.System)).With("answer", step.Answer)
	if step.Requested {
		return meaning.With("offered", step.Tools)
	}
	return meaning.With("tools", step.Tools)
}

func (s *session) contextAt(by *route, step shadow.Step, meaning *value.Value) (*transcript.Context, wire.Setup) {
	context := *by.context
	setup := wire.Setup{
		Model: s.model.Name, System: step.System, Tools: recorded.Tools(step.Tools), Style: context.Style, Stream: context.Stream,
		Settings: s.Settings, Params: playback.Overlay(meaning.Get("params"), s.flags.Get("params")), Dialect: by.client.Dialect(),
	}
	for i, tool := range setup.Tools {
		if setup.Tools[i].Parameters = nil; tool.Parameters.Given() {
			setup.Tools[i].Parameters = schema.Normalise(tool.Parameters)
		}
	}
	if step.Answer != nil {
		setup.Answer = schema.Normalise(step.Answer)
	}
	if setup.Style.InText() && len(setup.Tools) > 0 {
		setup.System = strings.TrimPrefix(setup.System+"\n\n"+wire.Preamble(setup.Tools, setup.Style, setup.Answer), "\n\n")
	}
	context.Suite, context.Request = meaning, context.Codec().Envelope(setup)
	return &context, setup
}

func shown(step shadow.Step) []conversation.Event {
	events := slices.Clone(step.Shown)
	for i := range events {
		if step.Spoken {
			events[i].Calls = nil
		}
	}
	return events
}

// wording returns how a result is put to the model: as the other one heard it.
func (s *session) wording(original *shadow.Original, task *Task) (func(conversation.Event) wire.Outcome, error) {
	var calls []judge.Call
	if original.Transcript.Origin == transcript.Direct {
		judged, err := recorded.Judge(original.Transcript, s.Suite.Suite, task.slot.Case)
		if err != nil {
			return nil, err
		}
		calls = judged.Calls()
	}
	return func(e conversation.Event) wire.Outcome {
		switch {
		case e.Result != nil:
			return outcomeOf(e.Result)
		case e.Call >= 1 && e.Call <= len(calls):
			return refusal(calls[e.Call-1].Findings)
		}
		return wire.Outcome{Text: e.Text, IsError: e.IsError}
	}, nil
}
