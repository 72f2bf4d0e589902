package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

var groundedKind = kind{
	name: "grounded", holds: "Each value stands in an earlier system or user message, or successful result. ids means every identifier.", shape: textsShape,
	reads: "messages", apart: true, check: (*evaluation).grounded,
	read: func(r ruleReader, body *value.Value) {
		if r.rule.Identifiers = body.Str() == "ids"; r.rule.Identifiers {
			r.rule.Name = cmp.Or(r.rule.Name, "grounded:ids")
		} else {
			fieldsOf(1)(r, body)
		}
	},
}

func (e *evaluation) grounded() {
	if e.rule.Identifiers && e.applies() {
		e.checkGrounds(e.root, nil, func() string { return "" })
	}
	for i, field := range e.rule.Fields {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) { e.checkGrounds(row[0].value, field, row[0].path) })
	}
}

// checkGrounds checks every string and number in a value.
func (e *evaluation) checkGrounds(v *value.Value, field Field, path func() string) {
	if v == nil || e.full() {
		return
	}
	for i := range v.Kids {
		if kid := &v.Kids[i]; v.Kind == value.Array {
			e.checkGrounds(kid, field, func() string { return path() + "[" + strconv.Itoa(i) + "]" })
		} else {
			e.checkGrounds(kid, append(slices.Clip(field), kid.Key), func() string { return strings.TrimPrefix(path()+"."+kid.Key, ".") })
		}
	}
	if v.Kind != value.String && v.Kind != value.Number || e.rule.Identifiers && (!IsIdentifier(field, v) || e.rootSchema.Enumerates(field)) {
		return
	}
	sources := []excerpt{e.Past.excerpt(""), e.Past.excerpt(UserSource), e.Past.excerpt(SystemSource)}
	if !mentions(sources, v) {
		hint, place := nearest(v.Text, sources[0].candidates(), sources[1].candidates(), sources[2].candidates())
		e.shown(place.turn, path(), "%s is %s, which is in no earlier message or result; look it up or ask the user%s", path(), v.Brief(), hint)
	}
}

var (
	identifierName = regexp.MustCompile(`(^|[_\-. ])(?i:(id|uuid|guid|sku|identifier)s?)$|[a-z0-9](Id|ID|Uuid|UUID|Guid|Sku|SKU)s?$`)
	amountName     = regexp.MustCompile(`(?i)(amount|price|cents|total|cost|quantity|balance|budget|limit|fee|salary|timestamp|date|time)s?$`)
	// notIdentifier is dates, times, durations, amounts with or without a unit, and arithmetic.
	notIdentifier = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?([Tt_/].*)?|\d{4}-(\d\d|[QW]\d\d?)|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?/\d\d(\d\d)?|\d{8}T\d{4,6}Z?|` +
		`\d\d?-?(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-?\d{2,4}|\d\d?:\d\d.*|P(\d+[YMWD])*(T(\d+[HMS])+)?|(\d+(ms|[dhms]))+|` +
		`[-+]?(\p{Sc}|USD|EUR|GBP)[\d,.]+[kKmM]?|[-+]?\d+(,\d{3})*[.,]\d+|[-+]\d{1,6}|` +
		`[-+]?[\d,.]+(\p{Sc}|%|°[CF]?|(?i:usd|eur|gbp|[kmgt]b|[kcm]?m|[km]?g|lbs?|oz|ml|px|min|mins|sec|hours?|days?|am|pm))|[\d.()+\-]*[\d)][*/+^][\d.()*/+^\-]+|\([\d.()*/+^\-]+\)|\d+\.\d+-[\d.\-]+)$`)
)

// IsIdentifier reports whether a value is one by its field's name, or by its own shape.
func IsIdentifier(field Field, v *value.Value) bool {
	name := strings.Join(field[max(0, len(field)-1):], "")
	stem := strings.TrimSuffix(strings.ToLower(name), "s")
	mayBe := strings.HasSuffix(stem, "id") || strings.HasSuffix(stem, "sku") || strings.HasSuffix(stem, "identifier")
	if strings.HasSuffix(stem, "_id") || mayBe && identifierName.MatchString(name) {
		return true
	}
	text := v.Str()
	return utf8.RuneCountInString(text) >= 5 && strings.ContainsAny(text, "0123456789") && !strings.ContainsFunc(text, unicode.IsSpace) &&
		!notIdentifier.MatchString(text) && !(amountName.MatchString(name) && strings.Trim(text, "0123456789") == "")
}
