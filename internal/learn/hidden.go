package learn

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
)

// dropHidden takes out each candidate that would spell something redacted, and each such tool from the rest.
// A mark in the place of the value would make another rule, and the rule's name would still give the value away.
func (p *proposal) dropHidden(hide *redact.Redactor) {
	p.rules = slices.DeleteFunc(p.rules, func(r *Rule) bool {
		r.Tools = slices.DeleteFunc(r.Tools, func(tool string) bool { return isHidden(tool, hide) })
		namesHidden := r.entity != nil && holdsHidden(r.entity.declaration, hide)
		return len(r.Tools) == 0 || namesHidden || holdsHidden(r.Body, hide)
	})
}

func holdsHidden(v *value.Value, hide *redact.Redactor) bool {
	if v.Kind < value.Array {
		return isHidden(v.Text, hide)
	}
	return slices.ContainsFunc(v.Kids, func(kid value.Value) bool {
		return isHidden(kid.Key, hide) || holdsHidden(&kid, hide)
	})
}

// isHidden reports whether a text is redacted, or was before it was stored. A path or an expression is made of
// names from conversations, so each of those is also tried alone, where a pattern's ^ and $ can match.
func isHidden(text string, hide *redact.Redactor) bool {
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".,() ", r) })
	return slices.ContainsFunc(append(names, text), func(part string) bool {
		return redact.Shows(part) || hide.Text(part) != part
	})
}

// concealIDs comes last, since exceptions are put in order by their true ids.
func (l *Learnt) concealIDs(hide *redact.Redactor) {
	for _, r := range l.Rules {
		for i := range r.Exceptions {
			e := &r.Exceptions[i]
			e.Conversation = hide.Text(e.Conversation)
			e.Call = hide.Text(e.Call)
		}
	}
}
