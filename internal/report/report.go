// Package report renders a replay in each format. No format holds a figure across models.
package report

import (
	"io"

	"github.com/callpact/callpact/internal/gate/outcome"
)

// Format is one way to render a replay.
type Format struct {
	Name string
	// Extension picks the format for an output file that was given without one.
	Extension string
	// Details says that the format shows conversations, so the replay must keep them.
	Details bool
	Write   func(w io.Writer, r *outcome.Report, o Options) error
}

// Options are the user's choices for rendering.
type Options struct {
	// All unfolds long lists.
	All bool
	// Prefix leads from the root of the repository to the workspace, for formats that link to its files. It is "" or
	// ends in a slash.
	Prefix string
}

// Formats lists them, with the default first.
var Formats = []Format{
	{Name: "text", Extension: ".txt", Write: Text},
	{Name: "json", Extension: ".json", Write: JSON},
	{Name: "markdown", Extension: ".md", Write: Markdown},
	{Name: "github", Write: GitHub},
	{Name: "junit", Extension: ".xml", Write: JUnit},
	{Name: "html", Extension: ".html", Details: true, Write: HTML},
	{Name: "svg", Extension: ".svg", Write: SVG},
}

// FormatNames returns the names of the formats.
func FormatNames() (names []string) {
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return names
}
