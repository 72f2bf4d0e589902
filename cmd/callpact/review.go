package main

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/pin"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/screen"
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

func (r *review) choose(run *gate.Run) (chosen []pin.Key) {
	keys, s := run.Acceptable(), r.in.out
	for i, key := range keys {
		answer := r.standing
		if answer == 0 {
			s.Line("")
			s.Line("%s  %s", screen.Bold.Sprintf("%s  %s", run.Suite.Name, report.Label(run)), screen.Faint.Sprintf("case %d of %d", i+1, len(keys)))
			if c := run.Suite.Case(key.Case); c != nil {
				s.Block("  user| ", c.Prompt)
			}
			for _, change := range slices.DeleteFunc(slices.Clone(run.Changes), func(c gate.Change) bool { return c.Key != key }) {
				report.Change(s, change)
			}
			answer = r.ask()
		}
		if answer == 'A' || answer == 'q' {
			r.standing = answer
		}
		if answer == 'a' || answer == 'A' {
			chosen = append(chosen, key)
		}
	}
	return chosen
}

// ask returns a, s, A or q. The end of the input, and an interrupt, keep what was accepted so far.
func (r *review) ask() rune {
	r.in.out.Line("%s", screen.Bold.Sprintf("[a] accept  [s] skip  [A] accept all the rest  [q] skip all the rest"))
	for r.in.out.Flush() == nil && r.ctx.Err() == nil {
		const controlC, controlD = 3, 4
		switch key, err := r.readKey(); {
		case err != nil || key == controlC || key == controlD || unicode.ToLower(key) == 'q':
			return 'q'
		case key == 'a' || key == 'y':
			r.in.out.Line("%s", screen.Green.Sprintf("accepted"))
			return 'a'
		case key == 's' || key == 'n':
			r.in.out.Line("%s", screen.Yellow.Sprintf("skipped"))
			return 's'
		case key == 'A':
			return key
		}
	}
	return 'q'
}

func (r *review) readKey() (rune, error) {
	if terminal, ok := r.in.stdin.(*os.File); ok && screen.IsTerminal(terminal) {
		state, err := term.MakeRaw(int(terminal.Fd()))
		if err != nil {
			return 0, err
		}
		defer func() { _ = term.Restore(int(terminal.Fd()), state) }()
		key, _, err := r.input.ReadRune()
		if key == '\x1b' {
			// An arrow key ends in a letter, which must not count as an answer.
			_, _ = r.input.Discard(r.input.Buffered())
		}
		return key, err
	}
	line, err := r.input.ReadString('\n')
	if line = strings.TrimSpace(line); line != "" {
		return rune(line[0]), nil
	}
	return 0, err
}
