package recorder

import (
	"errors"
	"fmt"
	"os"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

var errDisk = errors.New("recording stopped")

// keep writes a transcript, unless the one that it would replace means the same.
func (s *session) keep(task *Task, t *transcript.Transcript) error {
	judged, err := recorded.Judge(t, s.Suite.Suite, task.slot.Case)
	if err != nil {
		return err
	}
	task.Bucket = judged.Bucket
	s.noticeEndings(task, judged)
	if task.slot.File != "" {
		old, err := s.Load(transcript.FileName(task.Case, task.Sample))
		if err == nil && task.Reason == "forced" && s.meansTheSame(old, t, task, judged) {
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
		parts = append(parts, value.NewStrings([]string{t.Turns[i].Context.Hash, answer.Bucket, answer.Text, answer.Ending.Trouble()}))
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
			parts = append(parts, value.NewString(call.Tool), written, playback.Comparable(call.Result.Value(), volatile))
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
