// Package scaffold writes the first files of a workspace or a suite. It overwrites nothing.
package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace"
)

//go:embed all:example
var example embed.FS

//go:embed gitattributes
var gitattributes string

// Files are texts by their names in the workspace.
type Files map[string]string

// ExampleName is the name of the example's suite.
const ExampleName = "example"

// Example returns a small suite with a real model's recordings and their golden.
func Example() (Files, error) {
	files := Files{}
	err := fs.WalkDir(example, "example", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := example.ReadFile(path)
		files[strings.TrimPrefix(path, "example/")] = string(text)
		return err
	})
	return files, err
}

// Write writes the files and returns their names, or else writes none if one is there already.
// It adds the editor schema and .gitattributes where the workspace lacks them.
func (files Files) Write(w workspace.Workspace) ([]string, error) {
	exists := func(name string) bool {
		_, err := os.Lstat(w.Path(name))
		return err == nil
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if exists(name) {
			return nil, fmt.Errorf("%s is already there, and nothing is overwritten; "+
				"choose another suite name or another --dir", name)
		}
	}
	extras := Files{
		".gitattributes":                       gitattributes,
		workspace.Cases + "/suite.schema.json": suite.EditorSchema(),
	}
	for name, text := range extras {
		if !exists(name) {
			files[name] = text
		}
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := atomicfile.Write(w.Path(name), files[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}
