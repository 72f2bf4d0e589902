package console

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace"
)

// CoverSuites conceals what the typed suites redact, whether they are names in the workspace at dir or paths.
// It reads only that key, so it also covers the faults of a suite that does not load.
// It reports whether any of the words meant a suite.
func (c *Console) CoverSuites(dir string, typed []string) (found bool) {
	w, noWorkspace := workspace.Open(dir)
	for _, word := range typed {
		paths := []string{filepath.Join(word, suite.FileName)}
		if noWorkspace == nil {
			name := filepath.Base(strings.TrimSuffix(word, suite.FileName))
			paths = append(paths, w.Path(workspace.Cases+"/"+name+"/"+suite.FileName))
		}
		if extension := filepath.Ext(word); extension == ".yaml" || extension == ".yml" {
			paths = append(paths, word)
		}
		for _, path := range paths {
			found = c.coverFile(path) || found
		}
	}
	return found
}

// CoverWorkspace is CoverSuites for all the suites of the workspace at dir, if there is one.
func (c *Console) CoverWorkspace(dir string) {
	if w, err := workspace.Open(dir); err == nil {
		c.CoverSuites(dir, w.Entries(workspace.Cases))
	}
}

// coverFile leaves each fault to the verb, which reports it when it loads the suite.
func (c *Console) coverFile(path string) (found bool) {
	// Reading a pipe would take its text from the verb.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := source.Read(path, path)
	if err != nil || !strings.Contains(file.Text, "redact") {
		return true
	}
	root, _ := file.Data()
	var patterns []*regexp.Regexp
	for _, entry := range source.OneOrMore(root.Get("redact")) {
		if pattern, err := regexp.Compile(entry.Str()); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	c.Cover(patterns)
	return true
}

// FindSuite loads a suite from a path or, if there is none such, by its name in the workspace at dir. It covers it too.
func (c *Console) FindSuite(dir, typed string) (*suite.Suite, error) {
	s, err := findSuite(dir, typed)
	if err == nil {
		c.Cover(s.Redact)
	}
	return s, err
}

// ReloadSuite is FindSuite for a verb that serves.
func (c *Console) ReloadSuite(dir, typed string) (*suite.Suite, error) {
	c.serving.Lock()
	defer c.serving.Unlock()
	return c.FindSuite(dir, typed)
}

func findSuite(dir, typed string) (*suite.Suite, error) {
	// A file or folder that only shares a suite's name, such as its built server, is not that suite.
	if exists(filepath.Join(typed, suite.FileName)) || exists(typed) && strings.ContainsAny(typed, `./\`) {
		return suite.Load(typed, typed)
	}
	w, err := workspace.Open(dir)
	if err != nil || strings.ContainsAny(typed, `/\`) && dir == "" {
		return suite.Load(typed, typed)
	}
	names, err := w.Resolve([]string{typed})
	if err != nil {
		return nil, err
	}
	folder := workspace.Cases + "/" + names[0]
	return suite.Load(w.Path(folder), folder)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
