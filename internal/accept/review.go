package accept

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
)

// review is `accept --interactive`. On a terminal one key answers; from a pipe, one line does.
type review struct {
	ctx     context.Context
	console *console.Console
	input   *bufio.Reader
	// standing is the answer for all that is left, once one has been given.
	standing rune
}

func newReview(ctx context.Context, con *console.Console) *review {
	return &review{ctx: ctx, console: con, input: bufio.NewReader(con.Stdin)}
}

func (r *review) choose(run *outcome.Run, ids []string, index int) (bool, error) {
	answer := r.standing
	if answer == 0 {
		r.present(run, ids, index)
		answer = r.ask()
	}
	switch answer {
	case controlC:
		return false, errors.New("interrupted, and this model's golden is as it was")
	case 'A', 'q':
		r.standing = answer
	}
	return answer == 'a' || answer == 'A', nil
}

func (r *review) present(run *outcome.Run, ids []string, index int) {
	s, id := r.console.Out, ids[index]
	heading := terminal.Bold.Sprintf("%s  %s", run.Suite.Name, report.Label(&run.Figures))
	s.Line("")
	s.Line("%s  %s", heading, terminal.Faint.Sprintf("case %d of %d", index+1, len(ids)))
	if c := run.Source(id); c != nil {
		s.Block("  user| ", strings.Join(c.UserTurns(), "\n"))
	}
	for _, change := range run.Changes {
		if change.Case == id {
			report.Change(s, change)
		}
	}
}

const controlC, controlD, controlZ = 3, 4, 26

// ask returns a, s, A, q or controlC. The end of the input is q.
func (r *review) ask() rune {
	const choices = "[a] accept  [s] skip  [A] accept all the rest  [q] skip all the rest"
	r.console.Out.Line("%s", terminal.Bold.Sprintf(choices))
	for r.console.Out.Flush() == nil && r.ctx.Err() == nil {
		switch key, err := r.readKey(); {
		case key == controlC || key == controlZ:
			return controlC
		case err != nil || key == controlD || unicode.ToLower(key) == 'q':
			return 'q'
		case key == 'a':
			r.console.Out.Line("%s", terminal.Green.Sprintf("accepted"))
			return 'a'
		case key == 's':
			r.console.Out.Line("%s", terminal.Yellow.Sprintf("skipped"))
			return 's'
		case key == 'A':
			return key
		}
	}
	return controlC
}

func (r *review) readKey() (rune, error) {
	if keyboard, ok := r.console.Stdin.(*os.File); ok && terminal.IsTerminal(keyboard) {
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
	line = strings.TrimSpace(line)
	if line != "" {
		return rune(strings.NewReplacer("y", "a", "n", "s").Replace(line[:1])[0]), nil
	}
	return 0, err
}
