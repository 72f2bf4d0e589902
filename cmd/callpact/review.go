package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// review is `accept --interactive`. On a terminal one key answers; from a pipe, one line does.
type review struct {
	ctx   context.Context
	in    *invocation
	input *bufio.Reader
	// standing is the answer for all that is left, once one has been given.
	standing rune
}

func newReview(ctx context.Context, in *invocation) *review {
	return &review{ctx: ctx, in: in, input: bufio.NewReader(in.stdin)}
}

func (r *review) choose(run *outcome.Run) (chosen []goldenfile.Key, err error) {
	keys, s := run.Acceptable(), r.in.out
	for i, key := range keys {
		answer := r.standing
		if answer == 0 {
			s.Line("")
			s.Line("%s  %s", terminal.Bold.Sprintf("%s  %s", run.Suite.Name, report.Label(run)), terminal.Faint.Sprintf("case %d of %d", i+1, len(keys)))
			if c := run.Suite.Case(key.Case); c != nil {
				s.Block("  user| ", strings.Join(c.UserTurns(), "\n"))
			}
			for _, change := range slices.DeleteFunc(slices.Clone(run.Changes), func(c outcome.Change) bool { return c.Key != key }) {
				report.Change(s, change)
			}
			answer = r.ask()
		}
		if answer == controlC {
			return nil, errors.New("interrupted, and this model's golden is as it was")
		}
		if answer == 'A' || answer == 'q' {
			r.standing = answer
		}
		if answer == 'a' || answer == 'A' {
			chosen = append(chosen, key)
		}
	}
	return chosen, nil
}

const controlC, controlD, controlZ = 3, 4, 26

// ask returns a, s, A, q or controlC. The end of the input is q.
func (r *review) ask() rune {
	r.in.out.Line("%s", terminal.Bold.Sprintf("[a] accept  [s] skip  [A] accept all the rest  [q] skip all the rest"))
	for r.in.out.Flush() == nil && r.ctx.Err() == nil {
		switch key, err := r.readKey(); {
		case key == controlC || key == controlZ:
			return controlC
		case err != nil || key == controlD || unicode.ToLower(key) == 'q':
			return 'q'
		case key == 'a':
			r.in.out.Line("%s", terminal.Green.Sprintf("accepted"))
			return 'a'
		case key == 's':
			r.in.out.Line("%s", terminal.Yellow.Sprintf("skipped"))
			return 's'
		case key == 'A':
			return key
		}
	}
	return controlC
}

func (r *review) readKey() (rune, error) {
	if keyboard, ok := r.in.stdin.(*os.File); ok && terminal.IsTerminal(keyboard) {
		state, err := term.MakeRaw(int(keyboard.Fd()))
		if err != nil {
			return 0, err
		}
		defer func() { _ = term.Restore(int(keyboard.Fd()), state) }()
		key, _, err := r.input.ReadRune()
		if key == '\x1b' {
			// An arrow key ends in a letter, which must not count as an answer.
			_, _ = r.input.Discard(r.input.Buffered())
		}
		return key, err
	}
	line, err := r.input.ReadString('\n')
	if line = strings.TrimSpace(line); line != "" {
		return rune(strings.NewReplacer("y", "a", "n", "s").Replace(line[:1])[0]), nil
	}
	return 0, err
}
