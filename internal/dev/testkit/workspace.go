package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Workspace returns a temporary folder with files, given as slash-separated names and their texts.
func Workspace(t testing.TB, namesAndTexts ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(namesAndTexts); i += 2 {
		Write(t, dir, namesAndTexts[i], namesAndTexts[i+1])
	}
	return dir
}

// Write writes a file below a folder.
func Write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
