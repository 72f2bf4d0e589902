package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/learn"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

var learnVerb = verb{
	name: "learn", arguments: "[FILE...]", summary: "Propose a contract from logs, or the rules that a suite lacks from its recordings.",
	example: "callpact learn conversations.jsonl > suite.yaml",
	define: func(in *invocation) action {
		name := in.String("suite", "", "print only what this suite lacks, learnt from its recordings or else the files: a `path`, or a name in the workspace")
		return func(ctx context.Context, args []string) (_ outcome.Status, err error) {
			var s *suite.Suite
			if *name != "" {
				if s, err = in.findSuite(*name); err != nil {
					return outcome.Failed, err
				}
			}
			conversations := recordingsOf(s)
			if s == nil || len(args) > 0 {
				logs := &logSource{ctx: ctx, in: in, checker: check.Checker{Suite: s}}
				defer logs.close()
				if conversations, err = logs.each, logs.open(args); err != nil {
					return outcome.Failed, err
				}
			}
			learnt, err := learn.From(conversations, s.Declared())
			if err != nil {
				return outcome.Failed, err
			}
			return reportLearnt(in, learnt)
		}
	},
}

// recordingsOf leaves out the script, whose mistakes are made on purpose, and shadows, which repeat another run.
func recordingsOf(s *suite.Suite) learn.Source {
	return func(each func(*conversation.Conversation)) error {
		return playback.EachOf(s, func(run *playback.Run, slot playback.Slot, played *playback.Played) {
			if talk := played.Verdict.Conversation; run.Name != suite.ScriptModel && !run.IsShadow() {
				talk.ID = value.NewString(slot.Key().String() + " of " + run.Name)
				talk.Place = source.Place{File: run.Store.NameOf(run.Folder, slot.File), Line: 1, Col: 1}
				each(talk)
			}
		})
	}
}

// logSource reads logs more than once. What can be read only once, such as a pipe, is copied to a temporary file first.
type logSource struct {
	ctx     context.Context
	in      *invocation
	checker check.Checker
	paths   []string
	copy    *os.File
}

func (l *logSource) open(paths []string) (err error) {
	if len(paths) == 0 && terminal.IsTerminal(l.in.stdin) {
		return errors.New("there is nothing to learn from; name logs, pipe them in, or give --suite")
	}
	var streams []io.Reader
	for _, path := range paths {
		if info, err := os.Stat(path); path != "-" && (err != nil || info.IsDir() || info.Mode().IsRegular()) {
			l.paths = append(l.paths, path)
		} else if path != "-" {
			pipe, err := os.Open(path)
			if err != nil {
				return err
			}
			defer pipe.Close()
			streams = append(streams, pipe)
		}
	}
	if len(paths) == 0 || slices.Contains(paths, "-") {
		streams = append(streams, l.in.stdin)
	}
	if streams == nil {
		return nil
	}
	if l.copy, err = os.CreateTemp("", "callpact-learn-"); err == nil {
		l.paths = append(l.paths, "-")
		_, err = io.Copy(l.copy, io.MultiReader(streams...))
	}
	return err
}

func (l *logSource) each(each func(*conversation.Conversation)) error {
	if l.copy != nil {
		if _, err := l.copy.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	return l.checker.Conversations(l.ctx, l.paths, l.copy, each)
}

func (l *logSource) close() {
	if l.copy != nil {
		l.copy.Close()
		os.Remove(l.copy.Name())
	}
}

// reportLearnt prints the suite. The likely bugs go to the log in full, since their findings hold customers' values.
func reportLearnt(in *invocation, learnt *learn.Learnt) (outcome.Status, error) {
	text, err := learnt.Suite()
	if err != nil {
		return outcome.Failed, err
	}
	if in.wantsJSON() {
		return in.finishJSON(outcome.Clean, value.NewObject("suite", text, "conversations", learnt.Conversations, "calls", learnt.Calls, "rules", value.Map(learnt.Rules, learntValue)))
	}
	in.log.Line("Learnt %s from %s.", terminal.Count(len(learnt.Rules), "rule"), terminal.Count(learnt.Conversations, "conversation"))
	for _, rule := range learnt.Rules {
		for _, e := range rule.Exceptions {
			in.log.Line("  likely bug  %s:%d, turn %d  %s: %s", e.Place.File, e.Place.Line, e.Turn, rule.Name, e.Finding)
		}
	}
	_, err = io.WriteString(in.stdout, text)
	return outcome.Clean, err
}

func learntValue(r *learn.Rule) *value.Value {
	return value.NewObject("name", r.Name, "held", r.Held, "calls", r.Calls, "conversations", r.Conversations, "exceptions", value.Map(r.Exceptions, func(e learn.Exception) *value.Value {
		return value.NewObject("conversation", value.UnlessZero(e.Conversation), "place", e.Place.String(), "turn", e.Turn, "tool", e.Tool, "message", e.Finding)
	}))
}
