package lint

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

const (
	// largeResultBytes is about 2,000 tokens, which every later turn pays for again.
	largeResultBytes = 8 << 10
	manyResultFields = 30

	pagingWords wordList = "count cursor first limit max num offset page top"
)

func checkSmallResults(t *subject) {
	if t.Result != nil && t.Result.Document != nil {
		checkResultSchema(t)
	}
	var largest result
	size := largeResultBytes
	for _, r := range t.results {
		if n := payloadBytes(r.Payload); n > size {
			largest, size = r, n
		}
	}
	if largest.Result != nil {
		t.report(
			cmp.Or(largest.fixture, t.Spot),
			"",
			"return only what the next step needs, with an id or a cursor for the rest",
			"%s returned %d bytes in %s, more than the limit of %d",
			t.Name,
			size,
			largest.origin,
			largeResultBytes,
		)
	}
}

func payloadBytes(payload *value.Value) int {
	if payload.Is(value.String) {
		return len(payload.Text)
	}
	return len(payload.JSON())
}

func checkResultSchema(t *subject) {
	file := t.Result.Spot.File
	if t.Result.Document.Key == "outputSchema" {
		file = t.Spot.File // the tool list, even where a suite adds to the contract
	}
	root := readFields(schema.Normalise(t.Result.Document))
	fields := root.descendants()
	if len(fields) > manyResultFields {
		t.report(
			source.Spot{File: file, Offset: root.declaration.Offset},
			"",
			"return the few that the next step needs, and offer the rest through another tool",
			"the result of %s has %d fields, more than the limit of %d",
			t.Name,
			len(fields),
			manyResultFields,
		)
	}
	if slices.ContainsFunc(t.arguments.descendants(), isPaging) {
		return
	}
	for _, f := range append([]*field{root}, fields...) {
		if f.is("array") && !f.has("maxItems", "prefixItems") {
			t.report(
				source.Spot{File: file, Offset: f.declaration.Offset},
				f.path,
				`cap it, as with "maxItems": 20, or take a limit argument`,
				"%s of %s is a list of any length",
				join("result", f.path),
				t.Name,
			)
			return // one cap or one limit usually mends them all
		}
	}
}

func isPaging(f *field) bool {
	words := naming.Words(f.name)
	return pagingWords.hasAny(words) && usualUnit(lastWord(words)) == "" &&
		(f.holds("integer", "number") || lastWord(words) == "cursor")
}
