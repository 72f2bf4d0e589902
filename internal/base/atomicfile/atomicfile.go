// Package atomicfile replaces files so that a crash or a full disk never leaves half of one.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const temporaryPrefix = ".callpact-tmp-"

// Write puts text at path, and makes its folder. A file that already holds the text is left alone.
func Write(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	if err := replace(path, text); err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return fmt.Errorf("%s: cannot be written: %w; "+
			"free some space or check the folder's permissions, then run the command again", path, err)
	}
	return nil
}

func replace(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), temporaryPrefix+"*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	// Without the sync, a power cut could keep the rename and lose the contents.
	for _, step := range []error{file.Sync(), file.Close(), os.Chmod(file.Name(), 0o644)} {
		if err == nil {
			err = step
		}
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // Sweep gets it otherwise
	}
	return err
}

// Sweep removes the temporary files that a killed process left in a folder.
// It spares fresh ones, which another process may still be writing.
func Sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), temporaryPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
