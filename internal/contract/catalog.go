package contract

import (
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// Catalog is a named set of the values that exist.
type Catalog struct {
	Name string
	Spot source.Spot
	// Entries are as they were typed, in order, without repeats.
	Entries []string

	// Path is the snapshot file, which Command prints anew; FileName is its name for messages.
	Path, FileName string
	Command        []string
	Column         string
	Encoding       source.Encoding
	// Untyped is set for a text or CSV file, where 7 may stand for a number or a string.
	Untyped bool

	kinds   map[string]value.Kind // by entry
	numbers map[string]bool       // in canonical form

	indexOnce, listOnce sync.Once
	list                *value.Value
}

// Has reports whether the value is exactly an entry.
func (c *Catalog) Has(v *value.Value) bool {
	if v.Kind == value.Number {
		c.indexOnce.Do(c.indexNumbers)
		return c.numbers[value.CanonicalNumber(v.Text)]
	}
	kind, found := c.kinds[v.Text]
	return found && kind == v.Kind
}

// Spells reports whether some entry, of any type, is written as that text.
func (c *Catalog) Spells(text string) bool {
	_, found := c.kinds[text]
	return found
}

func (c *Catalog) indexNumbers() {
	c.numbers = map[string]bool{}
	for _, entry := range c.Entries {
		if c.Untyped && source.IsNumber(entry) || !c.Untyped && c.kinds[entry] == value.Number {
			c.numbers[value.CanonicalNumber(entry)] = true
		}
	}
}

// List returns the entries as a JSON array.
func (c *Catalog) List() *value.Value {
	c.listOnce.Do(func() {
		c.list = &value.Value{Kind: value.Array, Kids: make([]value.Value, len(c.Entries))}
		for i, entry := range c.Entries {
			c.list.Kids[i] = value.Value{Kind: c.kinds[entry], Text: entry}
		}
	})
	return c.list
}

// Fingerprint is the same for the same entries in any order.
func (c *Catalog) Fingerprint() string {
	marked := namesOf(c.Entries, func(entry string) string { return c.kinds[entry].String()[:1] + entry })
	slices.Sort(marked)
	return value.Hash(strings.Join(marked, "\x00"))
}

// Reserve makes room for about that many entries. It must come before Add.
func (c *Catalog) Reserve(entries int) { c.kinds = make(map[string]value.Kind, entries) }

// Add adds an entry, unless it is there.
func (c *Catalog) Add(kind value.Kind, text string) {
	if !c.Spells(text) {
		c.kinds[text] = kind
		c.Entries = append(c.Entries, text)
	}
}
