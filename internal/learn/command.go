package learn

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
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Command is `callpact learn`, with its flags.
type Command struct {
	// Dir is the workspace, and Suite a name in it or a path. Either may be "".
	Dir, Suite string
}

// Run learns from logs or, given only a suite, from its recordings.
func (c Command) Run(ctx context.Context, con *console.Console, paths []string) (err error) {
	var s *suite.Suite
	if c.Suite != "" {
		s, err = con.FindSuite(c.Dir, c.Suite)
		if err != nil {
			return err
		}
	}
	conversations := recordingsOf(s)
	if s == nil || len(paths) > 0 {
		logs := &logSource{ctx: ctx, checker: check.Checker{Suite: s}}
		defer logs.close()
		if err := logs.open(paths, con.Stdin); err != nil {
			return err
		}
		conversations = logs.each
	}
	learnt, err := From(conversations, s.Declared())
	if err != nil {
		return err
	}
	return show(con, learnt)
}

// recordingsOf leaves out the script, whose mistakes are made on purpose, and shadows, which repeat another run.
func recordingsOf(s *suite.Suite) Source {
	return func(each func(*conversation.Conversation)) error {
		return playback.EachOf(s, func(run *playback.Run, slot playback.Slot, played *playback.Played) {
			if run.Name == suite.ScriptModel || run.IsShadow() {
				return
			}
			talk := played.Verdict.Conversation
			talk.ID = value.NewString(slot.Key().String() + " of " + run.Name)
			talk.Place = source.Place{File: run.Store.NameOf(run.Folder, slot.File), Line: 1, Col: 1}
			each(talk)
		})
	}
}

// logSource reads logs more than once. What can be read only once, such as a pipe, is copied to a temporary file first.
type logSource struct {
	ctx     context.Context
	checker check.Checker
	paths   []string
	copy    *os.File
}

func (l *logSource) open(paths []string, stdin io.Reader) error {
	if len(paths) == 0 && terminal.IsTerminal(stdin) {
		return errors.New("there is nothing to learn from; name logs, pipe them in, or give --suite")
	}
	var streams []io.Reader
	for _, path := range paths {
		if path == "-" {
			continue
		}
		if info, err := os.Stat(path); err != nil || info.IsDir() || info.Mode().IsRegular() {
			l.paths = append(l.paths, path)
			continue
		}
		pipe, err := os.Open(path)
		if err != nil {
			return err
		}
		defer pipe.Close()
		streams = append(streams, pipe)
	}
	if len(paths) == 0 || slices.Contains(paths, "-") {
		streams = append(streams, stdin)
	}
	return l.keep(streams)
}

func (l *logSource) keep(streams []io.Reader) (err error) {
	if streams == nil {
		return nil
	}
	l.copy, err = os.CreateTemp("", "callpact-learn-")
	if err != nil {
		return err
	}
	l.paths = append(l.paths, "-")
	_, err = io.Copy(l.copy, io.MultiReader(streams...))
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
