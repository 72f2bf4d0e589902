package confirm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// checkout is a revision of the repository in a temporary folder. Making it changes nothing in the repository.
type checkout struct {
	temporary string
	// workspace is the workspace's folder in it.
	workspace string
}

// caches are ignored files that a program rewrites from its source, so the two sides must not share them.
var caches = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	command.Env = append(os.Environ(), env...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git says %q", strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func newCheckout(ctx context.Context, root, revision string) (*checkout, error) {
	temporary, err := os.MkdirTemp("", "callpact-old-")
	if err != nil {
		return nil, err
	}
	c := &checkout{temporary: temporary}
	if err := c.fill(ctx, root, revision); err != nil {
		c.remove()
		return nil, fmt.Errorf("it cannot be checked out: %w", err)
	}
	return c, nil
}

func (c *checkout) fill(ctx context.Context, root, revision string) error {
	place, err := git(ctx, root, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return err
	}
	top, prefix, _ := strings.Cut(place, "\n")
	tree := filepath.Join(c.temporary, filepath.Base(top))
	c.workspace = filepath.Join(tree, prefix)
	ownIndex := []string{"GIT_INDEX_FILE=" + filepath.Join(c.temporary, ".index")}
	for _, args := range [][]string{
		{"read-tree", "--end-of-options", revision},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(tree) + "/"},
	} {
		if _, err := git(ctx, top, ownIndex, args...); err != nil {
			return err
		}
	}
	return linkUntracked(ctx, top, tree)
}

// linkUntracked gives the old tree what git holds in no revision: the ignored files, and the submodules' files.
func linkUntracked(ctx context.Context, top, tree string) error {
	ignored, err := git(ctx, top, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	staged, err := git(ctx, top, nil, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	names := strings.Split(ignored, "\x00")
	for entry := range strings.SplitSeq(staged, "\x00") {
		const submodule = "160000 "
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, submodule) {
			_ = os.Remove(filepath.Join(tree, name)) // an empty folder stands in its place, if the revision has it
			names = append(names, name)
		}
	}
	for _, name := range names {
		if err := link(top, tree, strings.TrimSuffix(name, "/")); err != nil {
			return err
		}
	}
	return nil
}

func link(top, tree, name string) error {
	target := filepath.Join(tree, name)
	if _, err := os.Lstat(target); err == nil || slices.Contains(caches, path.Base(name)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return os.Symlink(filepath.Join(top, name), target)
}

// remove follows no link.
func (c *checkout) remove() { _ = os.RemoveAll(c.temporary) }
