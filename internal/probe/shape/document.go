// Package shape constructs values from a JSON Schema: ones that fit, and ones that break one keyword.
// The built-in checker helps to pick among proposals, but only the oracle says whether a whole value fits.
package shape

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// These bounds keep a recursive or enormous schema from blowing up. None depends on the clock.
const (
	maxForms   = 64
	maxDepth   = 16
	maxLength  = 10_000
	maxItems   = 200
	maxSamples = 20_000 // forms that are sampled in one document
)

// Document is one schema. It is not safe for many goroutines.
type Document struct {
	// Root is the shape of the whole value.
	Root            *Shape
	compiled        *schema.Parts
	top             place
	formats, draft7 bool
	// loose is set if the document has keywords that forms leave out, and cut once a bound has hidden some of what it
	// allows.
	loose, cut bool

	expanded map[*value.Value][]form
	sampled  map[string][]*value.Value
}

// New reads a schema. An absent one allows anything.
func New(doc *value.Value, formats bool) (*Document, error) {
	compiled, err := schema.CompileParts(doc, schema.Options{Formats: formats})
	if err != nil {
		return nil, err
	}
	d := &Document{
		compiled: compiled,
		top:      place{compiled.Document},
		formats:  formats,
		draft7:   strings.Contains(doc.Get("$schema").Str(), "/draft-0"),
		expanded: map[*value.Value][]form{},
		sampled:  map[string][]*value.Value{},
	}
	schema.Walk(compiled.Document, func(_ string, s *value.Value) {
		d.loose = d.loose ||
			slices.ContainsFunc(
				[]string{"$dynamicRef", "$recursiveRef", "unevaluatedProperties", "unevaluatedItems"},
				func(name string) bool { return s.Get(name) != nil },
			)
	})
	d.Root = d.shape(d.forms(d.top))
	return d, nil
}

// Schema returns the compiled schema.
func (d *Document) Schema() *schema.Schema { return d.compiled.Schema }

// Faults lists the keywords that a whole value breaks.
func (d *Document) Faults(v *value.Value) []schema.Finding { return d.compiled.Faults(d.top, v) }

func (d *Document) holds(p place, v *value.Value) bool {
	return v != nil && len(d.compiled.Faults(p, v)) == 0
}

// Fits reports whether a whole value fits, as the oracle has it. Where that abstains, the built-in checker stands in.
func (d *Document) Fits(v *value.Value) bool {
	fits, answered := d.compiled.AskOracle(v)
	return fits || !answered && d.holds(d.top, v)
}

// Complete reports whether the shapes given so far allow all that the schema does, as a proof needs.
func (d *Document) Complete() bool { return !d.loose && !d.cut }
