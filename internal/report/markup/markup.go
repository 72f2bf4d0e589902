// Package markup keeps text from a model or a suite inert in XML and HTML.
package markup

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
)

// Line breaks and "[" are entities too, so that a document printed to a CI log holds no runner command.
var entities = strings.NewReplacer(
	"&",
	"&amp;",
	"<",
	"&lt;",
	">",
	"&gt;",
	`"`,
	"&#34;",
	"'",
	"&#39;",
	"[",
	"&#91;",
	"\n",
	"&#10;",
)

// Lines are texts that keep a line each, as an argument of Printf.
type Lines []string

// Builder collects a document.
type Builder struct{ strings.Builder }

// Printf adds markup. A string or Lines among the arguments is text, in an element or in an attribute.
func (b *Builder) Printf(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = entities.Replace(printable.Line(arg))
		case Lines:
			args[i] = entities.Replace(printable.Block(strings.Join(arg, "\n")))
		}
	}
	fmt.Fprintf(b, format, args...)
}
