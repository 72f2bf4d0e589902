// Package shape constructs values from a JSON Schema: ones that fit, and ones that break one keyword.
// It reads the document for itself and has the oracle confirm, so the built-in checker has no say.
package shape

import (
	"net/url"
	"strconv"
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
	maxSteps   = 20_000 // subschema visits for one value
	maxSamples = 20_000 // forms that are sampled in one document
)

// Document is one schema. It is not safe for many goroutines.
type Document struct {
	root            *value.Value
	whole           Shape
	oracle          *schema.Schema
	formats, draft7 bool
	anchors         map[string]*value.Value
	// loose is set if the document has keywords that this package only approximates.
	loose bool
	// cut is set once a bound has hidden some of what the schema allows.
	cut bool

	expanded map[*value.Value][]form
	sampled  map[string][]*value.Value
	relaxed  map[*value.Value]*value.Value
	enums    map[*value.Value]map[string]bool
	texts    map[[2]string]*schema.Schema
}

// New reads a schema. An absent one allows anything.
func New(doc *value.Value, formats bool) (*Document, error) {
	compiled, err := schema.Compile(doc, schema.Options{Formats: formats})
	if err != nil {
		return nil, err
	}
	if !doc.Given() {
		doc = value.NewObject()
	}
	d := &Document{
		root: schema.Normalise(doc), oracle: compiled, formats: formats, draft7: strings.Contains(doc.Get("$schema").Str(), "/draft-0"),
		anchors: map[string]*value.Value{}, expanded: map[*value.Value][]form{}, sampled: map[string][]*value.Value{},
		relaxed: map[*value.Value]*value.Value{}, enums: map[*value.Value]map[string]bool{}, texts: map[[2]string]*schema.Schema{},
	}
	schema.Walk(d.root, d.survey)
	d.whole = d.shape(d.expand(d.root))
	return d, nil
}

func (d *Document) survey(_ string, s *value.Value) {
	for _, member := range s.Members() {
		switch member.Key {
		case "$anchor":
			d.anchors["#"+member.Text] = s
		case "$id":
			d.anchors[member.Text], d.loose = s, d.loose || s != d.root
		case "$ref":
			d.loose = d.loose || member.Text != "#" && !strings.HasPrefix(member.Text, "#/")
		case "$dynamicRef", "$recursiveRef", "unevaluatedProperties", "unevaluatedItems":
			d.loose = true
		}
	}
}

// keyword returns a member of a subschema, unless the draft ignores it.
func (d *Document) keyword(s *value.Value, name string) *value.Value {
	if !d.draft7 {
		return s.Get(name)
	}
	switch name {
	case "$ref":
		return s.Get(name)
	case "prefixItems", "minContains", "maxContains", "dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems":
		return nil
	}
	if s.Get("$ref") != nil {
		return nil
	}
	return s.Get(name)
}

// target returns what a subschema refers to, or nil.
func (d *Document) target(s *value.Value) *value.Value {
	reference := s.Get("$ref").Str()
	if reference != "#" && !strings.HasPrefix(reference, "#/") {
		return d.anchors[reference]
	}
	if unescaped, err := url.PathUnescape(reference); err == nil {
		reference = unescaped
	}
	at := d.root
	for _, token := range strings.Split(reference, "/")[1:] {
		if index, err := strconv.Atoi(token); err == nil && at.Is(value.Array) {
			at = at.At(index)
		} else {
			at = at.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	}
	return at
}

// textFits asks the oracle about one pattern or format.
func (d *Document) textFits(keyword, argument, text string) bool {
	key := [2]string{keyword, argument}
	compiled, known := d.texts[key]
	if !known {
		compiled, _ = schema.Compile(value.NewObject(keyword, argument), schema.Options{Formats: d.formats})
		d.texts[key] = compiled
	}
	if compiled == nil {
		return true // it stands where the schema does not use it
	}
	valid, _ := compiled.AskOracle(value.NewString(text))
	return valid
}

// Confirm reports whether a value's label stands: the oracle agrees with it, or else abstains on a
// document that this package reads in full.
func (d *Document) Confirm(v *value.Value, valid bool) (stands, abstained bool) {
	answer, answered := d.oracle.AskOracle(v)
	if !answered {
		return !d.loose, true
	}
	return answer == valid, false
}

// Complete reports whether the shapes given so far allow all that the schema does, as a proof needs.
func (d *Document) Complete() bool { return !d.loose && !d.cut }
