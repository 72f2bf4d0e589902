// Package program starts and stops the user's programs.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/spool"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// Program is a started program.
type Program struct {
	command *exec.Cmd
	stderr  Tail
	// Exited is closed once ExitErr is known.
	Exited  chan struct{}
	ExitErr error
}

// Start runs a program from the workspace root, without the providers' keys.
func Start(root string, argv, env []string, stdin io.Reader, stdout io.Writer) (*Program, error) {
	p := &Program{command: exec.Command(argv[0], argv[1:]...), Exited: make(chan struct{})}
	p.command.Dir = root
	p.command.Env = append(provider.WithoutKeys(p.command.Environ()), env...)
	p.command.Stdin = stdin
	p.command.Stdout = stdout
	p.command.Stderr = &p.stderr
	// A child that outlives the program would otherwise hold its pipes, and Wait, open.
	p.command.WaitDelay = 200 * time.Millisecond
	isolate(p.command)
	if err := p.command.Start(); err != nil {
		return nil, fmt.Errorf("cannot be started: %w; commands run from the workspace root", err)
	}
	go func() {
		if err := p.command.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.ExitErr = err
		}
		close(p.Exited)
	}()
	return p, nil
}

// ExitsWithin reports whether the program ends by itself in that time.
func (p *Program) ExitsWithin(grace time.Duration) bool {
	select {
	case <-p.Exited:
		return true
	case <-time.After(grace):
		return false
	}
}

// State words how the program ended.
func (p *Program) State() string { return p.command.ProcessState.String() }

// Stop ends the program and whatever it started.
func (p *Program) Stop() {
	killTree(p.command.Process)
	<-p.Exited
}

// Failure words what went wrong, with the end of the program's standard error.
func (p *Program) Failure(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if said := p.stderr.String(); said != "" {
		message += "\nits standard error:\n  " + strings.ReplaceAll(said, "\n", "\n  ")
	}
	return errors.New(message)
}

// Tail keeps the end of what is written to it.
type Tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	const keptBytes = 2 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - keptBytes; extra > 0 {
		// From the start of a line, so that a secret is not cut where redaction would miss it.
		lineStart := bytes.IndexByte(t.kept[extra:len(t.kept)-1], '\n') + 1
		t.kept = t.kept[extra+lineStart:]
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return strings.TrimSpace(strings.ReplaceAll(string(t.kept), "\r\n", "\n"))
}

// Output runs a program to its end within a time limit, and returns its standard output.
func Output(ctx context.Context, root string, argv []string, limit time.Duration) (string, error) {
	var stdout boundedBuffer
	defer stdout.Close()
	p, err := Start(root, argv, nil, nil, &stdout)
	if err != nil {
		return "", err
	}
	defer p.Stop()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(limit):
		return "", p.Failure("did not finish within %s; raise `timeouts: {start: ...}` if it needs longer", limit)
	case <-p.Exited:
	}
	if p.ExitErr != nil {
		return "", p.Failure("failed (%v)", p.ExitErr)
	}
	return stdout.Text(0, int(stdout.Size()))
}

type boundedBuffer struct{ spool.Spool }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.Size()+int64(len(p)) > limits.FileBytes {
		return 0, os.ErrClosed
	}
	return b.Spool.Write(p)
}

// RanOutOfInput reports whether a program that has ended did so only because it asked for a line after the last.
func (p *Program) RanOutOfInput() bool {
	said := p.stderr.String()
	return strings.HasSuffix(said, "\nEOFError: EOF when reading a line") &&
		!strings.Contains(said, "During handling of the above exception")
}
