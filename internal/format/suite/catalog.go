package suite

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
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
	column         string

	kinds   map[string]value.Kind // by entry
	numbers map[string]bool       // in canonical form
	// untyped is set for a text or CSV file, where 7 may stand for a number or a string.
	untyped bool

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
		if c.untyped && source.IsNumber(entry) || !c.untyped && c.kinds[entry] == value.Number {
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

// EntriesOf returns the entries that the catalog would have with that text in its snapshot file.
func (c *Catalog) EntriesOf(listing string) ([]string, error) {
	file, err := source.Decode(c.FileName, listing)
	if err != nil {
		return nil, err
	}
	fresh := &Catalog{Name: c.Name, FileName: c.FileName, column: c.column}
	r := newReader(file, "")
	r.readSnapshot(fresh)
	return fresh.Entries, r.faults.Err()
}

func (c *Catalog) add(kind value.Kind, text string) {
	if !c.Spells(text) {
		c.kinds[text], c.Entries = kind, append(c.Entries, text)
	}
}

func (r *reader) readCatalogs(v *value.Value, withFiles bool) {
	for _, entry := range r.mapping(v).Members() {
		c := &Catalog{Name: entry.Key, Spot: r.spot(&entry), kinds: map[string]value.Kind{}}
		r.suite.Catalogs = append(r.suite.Catalogs, c)
		if entry.Kind != value.Object {
			r.readEntries(c, &entry)
			continue
		}
		r.section(&entry, "catalog")
		c.column, c.Command = r.text(entry.Get("column")), r.command(entry.Get("command"))
		named := r.need(&entry, "file", "catalog")
		if named == nil {
			continue
		}
		if c.Path, c.FileName = r.locate(named); !withFiles {
			continue
		}
		if snapshot := r.beside(named); snapshot != nil {
			snapshot.readSnapshot(c)
		} else if c.Command != nil {
			r.fail(entry.Get("command"), "this catalog has no snapshot to read; make it with: callpact refresh %s", r.suite.Name)
		}
	}
}

func (r *reader) readSnapshot(c *Catalog) {
	c.kinds = make(map[string]value.Kind, strings.Count(r.file.Text, "\n"))
	faultsBefore := len(*r.faults)
	switch extension := strings.ToLower(path.Ext(c.FileName)); {
	case slices.Contains([]string{".json", ".jsonl", ".ndjson", ".yaml", ".yml"}, extension):
		if data := r.data(); data != nil {
			r.readEntries(c, data)
		}
	case extension == ".csv" || extension == ".tsv" || c.column != "":
		cells, err := r.file.Column(c.column)
		r.faults.Add(err, source.Spot{File: r.file})
		for _, cell := range cells {
			c.add(value.String, cell)
		}
		c.untyped = true
	default:
		for line := range strings.Lines(r.file.Text) {
			if line = strings.TrimSpace(line); line != "" {
				c.add(value.String, line)
			}
		}
		c.untyped = true
	}
	if len(c.Entries) == 0 && len(*r.faults) == faultsBefore {
		r.fail(&value.Value{}, "the catalog %q has no entries, so every value would break it; fill the file", c.Name)
	}
}

func (r *reader) readEntries(c *Catalog, list *value.Value) {
	if list.Kind != value.Array {
		r.wrongType(list, "a list of the catalog's entries")
	}
	for i := range list.Items() {
		item := &list.Kids[i]
		switch entry := item.Get(c.column); {
		case item.Kind == value.Object && c.column == "":
			r.fail(item, "this entry is an object; name its field with the catalog's `column`%s", suggest.HintOrList("", item.Keys()))
			return
		case item.Kind == value.Object && entry == nil:
			r.fail(item, "this entry has no %q%s", c.column, suggest.HintOrList(c.column, item.Keys()))
		case item.Kind == value.Object && !entry.Given():
		case item.Kind == value.Object:
			c.add(entry.Kind, r.text(entry))
		case !item.Given():
			r.fail(item, "this entry is null; remove it, or put it in quotes if it is text")
		default:
			c.add(item.Kind, r.text(item))
		}
	}
}

// catalog returns the catalog of that name, or nil after reporting the place that names it.
func (r *reader) catalog(name string, at *value.Value) *Catalog {
	c := r.suite.Catalog(name)
	if c == nil && len(r.suite.Catalogs) == 0 {
		r.fail(at, "unknown catalog %q; declare it under `catalogs`", name)
	} else if c == nil {
		r.fail(at, "unknown catalog %q%s", name, suggest.HintOrList(name, r.suite.CatalogNames()))
	}
	return c
}
