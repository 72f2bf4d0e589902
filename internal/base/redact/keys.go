package redact

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// keyEditor redacts the keys of one object. Those that differed still differ, and duplicates stay
// duplicates, since a duplicate key is a parse failure.
type keyEditor struct {
	redactor *Redactor
	object   *value.Value
	taken    map[string]bool
	chosen   map[string][]edit
	clashes  int
}

func (k *keyEditor) edits(key string) []edit {
	edits := k.redactor.textEdits(key)
	if len(edits) == 0 {
		return nil
	}
	if k.taken == nil {
		k.taken = map[string]bool{}
		k.chosen = map[string][]edit{}
		for _, own := range k.object.Keys() {
			k.taken[own] = true
		}
	}
	if earlier, ok := k.chosen[key]; ok {
		return slices.Clone(earlier)
	}
	for k.taken[apply(key, edits)] {
		k.clashes++
		edits[0].with = fmt.Sprintf("[redacted %d]", k.clashes+1)
	}
	k.taken[apply(key, edits)], k.chosen[key] = true, slices.Clone(edits)
	return edits
}
