package suite

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// EntriesOf returns the entries that the catalog would have with that text in its snapshot file.
func EntriesOf(c *contract.Catalog, listing string) ([]string, error) {
	file, err := c.Encoding.Decode(c.FileName, listing)
	if err != nil {
		return nil, err
	}
	fresh := &contract.Catalog{Name: c.Name, FileName: c.FileName, Column: c.Column}
	r := newReader(file, "")
	r.readSnapshot(fresh)
	return fresh.Entries, r.Faults.Err()
}

func (r *reader) readCatalogs(v *value.Value, withFiles bool) {
	for _, entry := range r.Mapping(v).Members() {
		c := &contract.Catalog{Name: entry.Key, Spot: r.Spot(&entry)}
		r.suite.Catalogs = append(r.suite.Catalogs, c)
		if entry.Kind != value.Object {
			c.Reserve(len(entry.Kids))
			r.readEntries(c, &entry)
		} else if r.describeCatalog(c, &entry) && withFiles {
			r.readCatalogFile(c, &entry)
		}
	}
}

// describeCatalog reports whether the entry says enough for its file to be read.
func (r *reader) describeCatalog(c *contract.Catalog, entry *value.Value) bool {
	r.section(entry, "catalog")
	c.Column = r.Text(entry.Get("column"))
	c.Command = r.command(entry.Get("command"))
	encoding, known := r.encoding(entry)
	c.Encoding = encoding
	named := r.Need(entry, "file", "catalog")
	if named == nil {
		return false
	}
	c.Path, c.FileName = r.locate(named)
	return known
}

func (r *reader) readCatalogFile(c *contract.Catalog, entry *value.Value) {
	if snapshot := r.besideIn(c.Encoding, entry.Get("file"), entry); snapshot != nil {
		snapshot.readSnapshot(c)
	} else if _, err := os.Stat(c.Path); err != nil && c.Command != nil {
		r.Fail(entry.Get("command"),
			"this catalog has no snapshot to read; make it with: callpact refresh %s", r.suite.Name)
	}
}

func (r *reader) readSnapshot(c *contract.Catalog) {
	if conflict := r.File.Conflict(); conflict != nil {
		r.Faults.Add(conflict, source.Spot{File: r.File})
		return
	}
	c.Reserve(strings.Count(r.File.Text, "\n"))
	faultsBefore := len(*r.Faults)
	switch extension := strings.ToLower(path.Ext(c.FileName)); {
	case slices.Contains([]string{".json", ".jsonl", ".ndjson", ".yaml", ".yml"}, extension):
		if data := r.data(); data != nil {
			r.readEntries(c, data)
		}
	case extension == ".csv" || extension == ".tsv" || c.Column != "":
		cells, err := r.File.Column(c.Column)
		r.Faults.Add(err, source.Spot{File: r.File})
		for _, cell := range cells {
			c.Add(value.String, cell)
		}
		c.Untyped = true
	default:
		for line := range strings.Lines(r.File.Text) {
			if entry := strings.TrimSpace(line); entry != "" {
				c.Add(value.String, entry)
			}
		}
		c.Untyped = true
	}
	if len(c.Entries) == 0 && len(*r.Faults) == faultsBefore {
		r.Fail(&value.Value{}, "the catalog %q has no entries, so every value would break it; fill the file", c.Name)
	}
}

func (r *reader) readEntries(c *contract.Catalog, list *value.Value) {
	if list.Kind != value.Array {
		r.WrongType(list, "a list of the catalog's entries")
	}
	for i := range list.Items() {
		item := &list.Kids[i]
		switch entry := item.Get(c.Column); {
		case item.Kind == value.Object && c.Column == "":
			r.Fail(item, "this entry is an object; name its field with the catalog's `column`%s",
				suggest.HintOrList("", item.Keys()))
			return
		case item.Kind == value.Object && entry == nil:
			r.Fail(item, "this entry has no %q%s", c.Column, suggest.HintOrList(c.Column, item.Keys()))
		case item.Kind == value.Object && !entry.Given():
		case item.Kind == value.Object:
			c.Add(entry.Kind, r.Text(entry))
		case !item.Given():
			r.Fail(item, "this entry is null; remove it, or put it in quotes if it is text")
		default:
			c.Add(item.Kind, r.Text(item))
		}
	}
}
