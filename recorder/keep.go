package recorder

import (
	"errors"
	"fmt"
	"os"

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
		if err == nil && task.Reason == "forced" && !old.Exposed && s.meansTheSame(old, t, task, stored.Verdict) {
			task.Outcome = Unchanged
			return nil
		}
		if err == nil {
			for _, turn := range old.Turns {
				task.oldContexts = append(task.oldContexts, turn.Context.Hash)
			}
		}
	}
	if err := s.Store.Save(t, task.Case, task.Sample); err != nil {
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

// dropReplacedContexts removes the contexts that only the replaced transcripts used. Other unused
// ones may be a second recorder's, about to be used, so they are left to prune.
func (s *session) dropReplacedContexts(tasks []Task) error {
	replaced := map[string]bool{}
	for _, task := range tasks {
		for _, hash := range task.oldContexts {
			replaced[hash] = true
		}
	}
	if len(replaced) == 0 {
		return nil
	}
	unused, err := s.Store.UnusedContexts(func(string) bool { return false })
	if err != nil {
		return nil // another run's broken file is replay's to report; nothing is removed
	}
	for hash, path := range unused {
		if replaced[hash] {
			if err := os.Remove(path); err != nil && !os.IsNotExist(err) {
				return err
			}
		}
	}
	return nil
}
