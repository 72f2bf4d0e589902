// Package report renders a replay or a check in each format. No format holds a figure across models.
package report

import (
	"io"

	"github.com/callpact/callpact/internal/gate/outcome"
)

// Format is one way to render an outcome.
type Format struct {
	Name string
	// Extension picks the format for an output file that was given without one.
	Extension string
	// Details says that the format shows conversations, so the replay must keep them.
	Details bool
	Write   func(w io.Writer, r *outcome.Report, o Options) error
	// WriteChecked renders the outcome of `check`. It is nil for the formats that `check` streams.
	WriteChecked func(w io.Writer, c *outcome.Checked, o Options) error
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
	{Name: "markdown", Extension: ".md", Write: Markdown, WriteChecked: checkedMarkdown},
	{Name: "github", Write: GitHub, WriteChecked: checkedGitHub},
	{Name: "junit", Extension: ".xml", Write: JUnit, WriteChecked: checkedJUnit},
	{Name: "html", Extension: ".html", Details: true, Write: HTML, WriteChecked: checkedHTML},
	{Name: "svg", Extension: ".svg", Write: SVG, WriteChecked: checkedSVG},
}

// FormatNames returns the names of the formats.
func FormatNames() (names []string) {
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return names
}
