// Package host runs the user's programs: tool servers, and agents behind a loopback proxy.
package host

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

	"github.com/callpact/callpact/internal/limits"
	"github.com/callpact/callpact/internal/provider"
)

// process is a started program. Stopping it also stops whatever it started.
type process struct {
	command *exec.Cmd
	stderr  tail
	exited  chan struct{}
	exitErr error
}

// start runs a program from the workspace root, without the providers' keys.
func start(root string, argv, env []string, stdin io.Reader, stdout io.Writer) (*process, error) {
	p := &process{command: exec.Command(argv[0], argv[1:]...), exited: make(chan struct{})}
	p.command.Dir = root
	p.command.Env = append(provider.WithoutKeys(p.command.Environ()), env...)
	p.command.Stdin, p.command.Stdout, p.command.Stderr = stdin, stdout, &p.stderr
	// A child that outlives the program would otherwise hold its pipes, and Wait, open.
	p.command.WaitDelay = 200 * time.Millisecond
	isolate(p.command)
	if err := p.command.Start(); err != nil {
		return nil, fmt.Errorf("cannot be started: %w; commands run from the workspace root", err)
	}
	go func() {
		if p.exitErr = p.command.Wait(); errors.Is(p.exitErr, exec.ErrWaitDelay) {
			p.exitErr = nil
		}
		close(p.exited)
	}()
	return p, nil
}

// exitsWithin reports whether the program ends by itself in that time.
func (p *process) exitsWithin(grace time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(grace):
		return false
	}
}

func (p *process) stop() {
	killTree(p.command.Process)
	<-p.exited
}

// failure words what went wrong, with the end of the program's standard error.
func (p *process) failure(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if said := p.stderr.String(); said != "" {
		message += "\nits standard error:\n  " + strings.ReplaceAll(said, "\n", "\n  ")
	}
	return errors.New(message)
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keptBytes = 2 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - keptBytes; extra > 0 {
		// From the start of a line, so that a secret is not cut where redaction would miss it.
		t.kept = t.kept[extra+bytes.IndexByte(t.kept[extra:len(t.kept)-1], '\n')+1:]
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return strings.TrimSpace(strings.ReplaceAll(string(t.kept), "\r\n", "\n"))
}

// Output runs a program to its end within a time limit, and returns its standard output.
func Output(ctx context.Context, root string, argv []string, limit time.Duration) (string, error) {
	var stdout boundedBuffer
	p, err := start(root, argv, nil, nil, &stdout)
	if err != nil {
		return "", err
	}
	defer p.stop()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(limit):
		return "", p.failure("did not finish within %s; raise `timeouts: {start: ...}` if it needs longer", limit)
	case <-p.exited:
	}
	if p.exitErr != nil {
		return "", p.failure("failed (%v)", p.exitErr)
	}
	return stdout.text.String(), nil
}

type boundedBuffer struct{ text strings.Builder }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > limits.FileBytes {
		return 0, os.ErrClosed
	}
	return b.text.Write(p)
}
