package contract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

var catalogKind = kind{
	name:  "catalog",
	shape: pairsShape,
	manual: ManualEntry{
		Topic:   oneCallTopic,
		Forms:   []string{"catalog: {field: name}"},
		Holds:   "Each field's value, if present, is exactly an entry of that catalog.",
		Details: "See [catalogs](suites.md#catalogs).",
	},
	on:          onAnything,
	apart:       true,
	listsValues: true,
	keyword:     "enum",
	read:        pairsOf("{field: catalog}", ruleReader.catalogTarget),
	check:       (*evaluation).catalog,
	probe:       seeing(SeesEachValue),
}

func (r ruleReader) catalogTarget(pair *value.Value) Target {
	catalog := r.Catalog(r.Text(pair), pair)
	r.rule.Catalogs = append(r.rule.Catalogs, catalog)
	return Target{Catalog: catalog}
}

func (e *evaluation) catalog() {
	for i, target := range e.rule.Targets {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			row[0].leaves(func(c cell) { e.checkEntry(c, target.Catalog) })
		})
	}
}

func (e *evaluation) checkEntry(c cell, catalog *Catalog) {
	if e.full() {
		return
	}
	found, err := e.Member(catalog.Name, c.value)
	live := e.Lookups[catalog.Name] != nil
	switch {
	case err != nil:
		e.unevaluated(c.path(), "the look-up in %s failed: %v", catalog.Name, err)
	case found:
	case live:
		e.broken(c.path(), "%s is %s, which is not in %s", c.path(), c.value.Brief(), catalog.Name)
	case c.value.Is(value.String) && catalog.Spells(c.value.Text) && !e.mayBeUnquoted(c.field):
		// An entry typed as 101 serves a field that can only be a string.
	case differsInAccents(catalog, c.value.Text):
		e.broken(c.path(), "%s is %s, which %s has with its accents encoded differently (NFC against NFD)",
			c.path(), c.value.Brief(), catalog.Name)
	default:
		hint := cmp.Or(suggest.Hint(c.value.Text, catalog.Entries), someOf(catalog))
		e.broken(c.path(), "%s is %s, which is not in %s%s", c.path(), c.value.Brief(), catalog.Name, hint)
	}
}

func differsInAccents(catalog *Catalog, text string) bool {
	return !catalog.Spells(text) && (catalog.Spells(norm.NFC.String(text)) || catalog.Spells(norm.NFD.String(text)))
}

func (e *evaluation) mayBeUnquoted(field Field) bool {
	types := e.rootSchema.Lookup(field).Types
	isUnquoted := func(name string) bool { return name != "string" && name != "null" }
	return len(types) == 0 || slices.ContainsFunc(types, isUnquoted)
}

type looked struct {
	found bool
	err   error
}

// Member reports whether a value is in the catalog, or in the look-up that stands in for it.
func (e *evaluation) Member(catalog string, v *value.Value) (bool, error) {
	if v.Kind >= value.Array {
		return false, nil
	}
	if lookup := e.Lookups[catalog]; lookup != nil {
		// A failed assert is evaluated twice, and must not ask twice.
		key := [2]string{catalog, v.JSON()}
		answer, known := e.looked[key]
		if !known {
			answer.found, answer.err = lookup(v)
			if e.looked == nil {
				e.looked = map[[2]string]looked{}
			}
			e.looked[key] = answer
		}
		return answer.found, answer.err
	}
	return e.Contract.Catalog(catalog).Has(v), nil
}

// someOf words what would be accepted, unless the catalog is too long to be a list of choices.
func someOf(catalog *Catalog) string {
	const mostEntries, mostCharacters = 20, 300
	if len(catalog.Entries) == 0 || len(catalog.Entries) > mostEntries {
		return "; look the value up, or ask the user"
	}
	return "; use one of " + value.Shorten(strings.Join(mapped(catalog.Entries, value.Quote), ", "), mostCharacters)
}
