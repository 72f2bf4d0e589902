package report

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Pruned is what `prune` found.
type Pruned struct {
	Files []string
	// Removed is false in a dry run.
	Removed bool
}

// Print lists the files.
func (p Pruned) Print(s *terminal.Screen) {
	if len(p.Files) == 0 {
		s.Line("There are no orphans.")
	}
	done := "would remove"
	if p.Removed {
		done = "removed"
	}
	for _, name := range p.Files {
		s.Line("%s %s", done, name)
	}
}

// Value returns them as JSON.
func (p Pruned) Value() *value.Value { return value.NewObject("files", p.Files, "removed", p.Removed) }
