// Package refresh rewrites a suite's snapshot files from the commands that list them.
package refresh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/traffic/program"
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace"
)

// Outcome is what became of one snapshot file. With an Err, the old file was kept.
type Outcome struct {
	Suite, File    string
	Entries        int
	Added, Removed []string
	// Warnings name the schemas that were set aside.
	Warnings []string
	Err      error
}

// snapshot is one file, and how to list and read it.
type snapshot struct {
	path string
	spot source.Spot
	list func() (string, error)
	read func(text string) (entries []string, err error)
}

// Catalogs refreshes each of the suite's catalogs that has a command.
func Catalogs(ctx context.Context, w workspace.Workspace, s *suite.Suite) (outcomes []Outcome) {
	for _, catalog := range s.Catalogs {
		if catalog.Command == nil {
			continue
		}
		list := func() (string, error) {
			listing, err := program.Output(ctx, w.Root, catalog.Command, s.Timeouts.Start)
			if err != nil {
				err = fmt.Errorf("the command (%s) %w", strings.Join(catalog.Command, " "), err)
			}
			return listing, err
		}
		outcomes = append(outcomes, snapshot{
			catalog.Path,
			catalog.Spot,
			list,
			func(listing string) ([]string, error) { return suite.EntriesOf(catalog, listing) },
		}.refresh(
			w,
			s,
		))
	}
	return outcomes
}

// Tools refreshes the `tools_from` file of a suite with a server, from that server's own list.
func Tools(ctx context.Context, w workspace.Workspace, s *suite.Suite) []Outcome {
	if s.Server == nil || len(s.ToolFiles) != 1 {
		return nil
	}
	var warnings []string
	list := func() (listing string, err error) {
		listing, warnings, err = toolserver.ListTools(ctx, w.Root, s.Server, s.Timeouts.Start)
		return listing, err
	}
	read := func(text string) ([]string, error) {
		file, err := source.Decode(w.Name(s.ToolFiles[0]), text)
		if err != nil {
			return nil, err
		}
		tools, err := suite.LoadToolList(file)
		return tools.ToolNames(), err
	}
	o := snapshot{s.ToolFiles[0], s.Spots["tools_from"], list, read}.refresh(w, s)
	o.Warnings = warnings
	return []Outcome{o}
}

func (f snapshot) refresh(w workspace.Workspace, s *suite.Suite) Outcome {
	o := Outcome{Suite: s.Name, File: w.Name(f.path)}
	if err := f.rewrite(&o); err != nil {
		o.Err = f.spot.Errorf("%s is kept as it was, because %v", o.File, err)
	}
	return o
}

func (f snapshot) rewrite(o *Outcome) error {
	if !filepath.IsLocal(o.File) {
		return errors.New("it is outside the workspace; move it into the suite's folder")
	}
	listing, err := f.list()
	if err != nil {
		return err
	}
	if strings.TrimSpace(listing) == "" {
		return errors.New("the listing is empty; the command must print the file's contents")
	}
	entries, err := f.read(listing)
	if err != nil {
		return fmt.Errorf("the new listing cannot be used:\n%w", err)
	}
	var before []string
	if old, err := os.ReadFile(f.path); err == nil {
		before, _ = f.read(string(old)) // a broken snapshot counts as an empty one
	}
	o.Entries = len(entries)
	o.Added = without(entries, before)
	o.Removed = without(before, entries)
	return atomicfile.Write(f.path, listing)
}

func without(entries, others []string) (left []string) {
	known := make(map[string]bool, len(others))
	for _, other := range others {
		known[other] = true
	}
	for _, entry := range entries {
		if !known[entry] {
			left = append(left, entry)
		}
	}
	return left
}
