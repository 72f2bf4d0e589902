package golden

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/workspace"
)

// revision is the workspace at a git commit. It is safe for many goroutines.
type revision struct {
	ctx         context.Context
	root, typed string
	// names are in git's order, and blobs gives their object ids.
	names []string
	blobs map[string]string

	// One git serves all reads, since there may be one for each of thousands of cases.
	mutex   sync.Mutex
	reader  *exec.Cmd
	ids     io.WriteCloser
	objects *bufio.Reader
}

func openRevision(ctx context.Context, root, typed string) (*revision, error) {
	r := &revision{ctx: ctx, root: root, typed: typed, blobs: map[string]string{}}
	commit, err := r.output("rev-parse", "--verify", "--end-of-options", typed+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base %s: %w; name a revision that this clone has, "+
			"and in CI fetch it first (fetch-depth: 0)", typed, err)
	}
	listing, err := r.output("ls-tree", "-r", "-z", strings.TrimSpace(commit), "--",
		workspace.Golden, workspace.Cases, workspace.Transcripts)
	for entry := range strings.SplitSeq(listing, "\x00") {
		if about, name, found := strings.Cut(entry, "\t"); found {
			r.names = append(r.names, name)
			r.blobs[name] = about[strings.LastIndex(about, " ")+1:]
		}
	}
	return r, err
}

func (r *revision) git(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", args...)
	command.Dir = r.root
	return command
}

func (r *revision) output(args ...string) (string, error) {
	out, err := r.git(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git says %q", strings.TrimSpace(string(exit.Stderr)))
	}
	return string(out), err
}

func (r *revision) list(folder string) (names []string) {
	for _, name := range r.names {
		if path.Dir(name) == folder {
			names = append(names, path.Base(name))
		}
	}
	return names
}

func (r *revision) read(name string) (*source.File, error) { return r.readIn(source.Encoding{}, name) }

func (r *revision) readIn(encoding source.Encoding, name string) (*source.File, error) {
	if r.blobs[name] == "" {
		return nil, nil
	}
	text, err := r.blob(r.blobs[name])
	if err != nil {
		return nil, fmt.Errorf("%s:%s: cannot be read: %w; fetch that revision in full", r.typed, name, err)
	}
	return encoding.Decode(r.typed+":"+name, text)
}

func (r *revision) startReader() error {
	reader := r.git("cat-file", "--batch")
	ids, inErr := reader.StdinPipe()
	objects, outErr := reader.StdoutPipe()
	if err := errors.Join(inErr, outErr, reader.Start()); err != nil {
		return err
	}
	r.reader = reader
	r.ids = ids
	r.objects = bufio.NewReader(objects)
	return nil
}

func (r *revision) blob(id string) (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.reader == nil {
		if err := r.startReader(); err != nil {
			return "", err
		}
	}
	_, writeErr := fmt.Fprintln(r.ids, id)
	head, err := r.objects.ReadString('\n')
	if err := errors.Join(writeErr, err); err != nil {
		return "", err
	}
	var size int
	if _, err := fmt.Sscanf(head, id+" blob %d\n", &size); err != nil {
		return "", fmt.Errorf("git says %q", strings.TrimSpace(head))
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.objects, content)
	return string(content[:size]), err
}

func (r *revision) close() {
	if r.reader != nil {
		_ = r.ids.Close()
		_ = r.reader.Wait() // any read that failed has said so
	}
}
