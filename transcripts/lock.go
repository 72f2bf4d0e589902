package transcripts

import (
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/callpact/callpact/internal/workspace"
)

const lockName = ".callpact-import.lock"

// alone runs work while no other import does so in the workspace. The system frees the lock of one that is killed.
func alone(w workspace.Workspace, work func() error) error {
	path := w.Path(lockName)
	lock, err := takeLock(w.Root, path)
	if err != nil {
		return fmt.Errorf("the workspace cannot be written to: %w; check its permissions, or give another --dir", err)
	}
	defer func() {
		stillThere := os.Remove(path) != nil
		lock.Close()
		if stillThere { // Windows removes only a file that nobody has open
			_ = os.Remove(path)
		}
	}()
	return work()
}

// takeLock tries again if the last holder removed the file while this import waited for it.
func takeLock(folder, path string) (*lockedfile.File, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	for {
		lock, err := lockedfile.Edit(path)
		if err != nil {
			return nil, err
		}
		held, err := lock.Stat()
		if err != nil {
			lock.Close()
			return nil, err
		}
		if current, err := os.Stat(path); err == nil && os.SameFile(held, current) {
			return lock, nil
		}
		lock.Close()
	}
}
