package recorder

import (
	"errors"
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
	"github.com/callpact/callpact/internal/workspace/storable"
)

var errDisk = errors.New("recording stopped")

// Task returns what a case gives a model, with its secrets: a conversation is judged before it is redacted.
func (s *session) Task(c *suite.Case, scripted bool) *value.Value {
	unredacted := *s.Suite
	unredacted.Redactor = nil
	return unredacted.Task(c, scripted)
}

// keep judges, redacts and writes a transcript, unless the one that it would replace means the same.
func (s *session) keep(task *Task, raw *transcript.Transcript) error {
	if s.gather != nil {
		task.Outcome = Recorded
		return s.gather(task.Case, raw)
	}
	stored, err := storable.Make(raw, s.Suite.Suite, task.slot.Case)
	if err != nil {
		return err
	}
	t := stored.Transcript
	if t.Origin == transcript.Agent {
		recorded.Finish(t, nil)
	}
	task.Bucket = stored.Verdict.Bucket
	s.noticeEndings(task, stored.Verdict)
	if task.slot.File != "" {
		old, err := s.Load(transcript.FileName(task.Case, task.Sample))
		if err == nil && task.Reason == reasonForced && !old.Exposed && s.meansTheSame(old, t, task, stored.Verdict) {
			task.Outcome = Unchanged
			return nil
		}
	}
	outdated := s.Store.Evidence(s.Name, task.Case)
	if err := errors.Join(s.Store.Save(t, task.Case, task.Sample), outdated.Remove()); err != nil {
		return fmt.Errorf("%w: %w", errDisk, err)
	}
	task.Outcome = Recorded
	return nil
}

// meansTheSame reports whether two recordings of one request differ only in ids, timing and token
// counts, with no threshold's outcome changed.
func (s *session) meansTheSame(old, fresh *transcript.Transcript, task *Task, judged *judge.Verdict) bool {
	before, err := recorded.Judge(old, s.Suite.Suite, task.slot.Case)
	return err == nil && value.Equal(s.essence(old, before, task), s.essence(fresh, judged, task))
}

func (s *session) essence(t *transcript.Transcript, judged *judge.Verdict, task *Task) *value.Value {
	parts := []*value.Value{t.Task, value.NewBool(t.CutShort), s.othersEssence(t)}
	for i, answer := range judged.Answers {
		parts = append(
			parts,
			value.NewStrings([]string{t.Turns[i].Context.Hash, answer.Bucket, answer.Text, answer.Ending.Trouble()}),
		)
		if t.Origin == transcript.Agent {
			_, asked := conversation.Prompt(wire.Messages(t.Turns[i].Context.Codec(), t.Request(i)))
			parts = append(parts, value.NewString(asked))
		}
		for _, call := range answer.Calls {
			written, volatile := call.Arguments, s.Volatile
			if written == nil {
				written = value.NewString(call.Raw)
			}
			if tool := s.For(task.slot.Case).Tool(call.Tool); tool != nil {
				volatile = volatile.And(tool.Volatile)
			}
			parts = append(
				parts,
				value.NewString(call.Tool),
				written,
				playback.Comparable(call.Result.Value(), volatile),
			)
		}
	}
	if judged.Expectation != nil {
		for _, miss := range judged.Expectation.Misses {
			parts = append(parts, value.NewString(miss.Clause))
		}
	}
	return value.NewArray(parts...)
}
