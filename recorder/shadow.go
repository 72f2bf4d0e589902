package recorder

import (
	"context"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// askShadow asks the model at each step of another run's conversation, and again over Responses if the provider wants
// that.
func (s *session) askShadow(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	t, err := s.follow(ctx, s.route.Load(), task)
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
	earlier := s.earlierShadow(file)
	job, err := s.shadowJob(task.slot.Case, earlier)
	if err != nil {
		return nil, err
	}
	if len(job.Original.Steps) == 0 {
		name := s.Store.NameOf(s.Folder, file)
		return nil, fmt.Errorf("the recording that it shadows answers no user; delete %s", name)
	}
	model := s.shadowModel(by, job.Manner)
	model.Told, err = s.wording(job.Original, task)
	if err != nil {
		return nil, err
	}
	t := &transcript.Transcript{Model: s.Name, Recorded: now(), Task: s.Task(task.slot.Case, false)}
	if err := job.Ask(ctx, model, t, func() error { return s.saveUnfinished(task, t) }); err != nil {
		return nil, err
	}
	return s.sealedCopy(t), nil
}

// earlierShadow returns the shadow's transcript in a file, or nil. Planning has reported a broken one.
func (s *session) earlierShadow(file string) *transcript.Transcript {
	if t, err := s.Load(file); err == nil && t.Shadow != nil {
		return t
	}
	return nil
}

func (s *session) shadowJob(c *suite.Case, earlier *transcript.Transcript) (shadow.Job, error) {
	original, err := s.Original(c)
	job := shadow.Job{
		Original: original,
		Manner:   shadow.Manner(s.Meaning(s.flags)),
		Flags:    s.flags,
		Redactor: s.Redactor,
	}
	if !s.options.Force && !s.options.Afresh {
		job.Earlier = earlier
	}
	return job, err
}

func (s *session) shadowModel(by *route, manner *value.Value) shadow.Model {
	setup := wire.Setup{
		Model:    s.model.Name,
		Style:    by.context.Style,
		Stream:   by.context.Stream,
		Settings: s.Settings,
		Params:   playback.Overlay(manner.Get("params"), s.flags.Get("params")),
		Dialect:  by.client.Dialect(),
	}
	return shadow.Model{Context: by.context, Setup: setup, Send: by.client.Send}
}

// saveUnfinished stores the steps so far. A forced recording leaves the old one until the end, to compare with.
func (s *session) saveUnfinished(task *Task, t *transcript.Transcript) error {
	if task.Reason == reasonForced {
		return nil
	}
	if err := s.Store.Save(s.sealedCopy(t), task.Case, task.Sample); err != nil {
		return fmt.Errorf("%w: %w", errDisk, err)
	}
	return nil
}

func (s *session) sealedCopy(t *transcript.Transcript) *transcript.Transcript {
	sealed := *t
	sealed.Turns = slices.Clone(t.Turns)
	sealed.Shadow = new(*t.Shadow)
	sealed.Seal(s.redactor())
	return &sealed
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
			return wire.Outcome{Text: calls[e.Call-1].Refusal(), IsError: true}
		}
		return wire.Outcome{Text: e.Text, IsError: e.IsError}
	}, nil
}
