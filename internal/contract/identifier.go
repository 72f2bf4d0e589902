package contract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

var (
	identifierName = dfa.New(
		`(^|[_\-. ])(?i:(id|uuid|guid|sku|identifier)s?)$|[a-z0-9](Id|ID|Uuid|UUID|Guid|Sku|SKU)s?$`)
	amountName = dfa.New(
		`(?i)(amount|price|cents|total|cost|quantity|balance|budget|limit|fee|salary|timestamp|date|time)s?$`)
	// location is a path, a file's name or a URL. An invoice's number may have slashes too, and has no small letter.
	location = dfa.New(
		`^[/~.]|[a-z].*[/\\]|[/\\].*[a-z]|^[^@]*\.[a-z][a-z0-9]{0,4}(:\d+)?$|^localhost:`,
	)
	notIdentifier = dfa.New(`^(` + dateForms + `|` + timeForms + `|` + amountForms + `|` + sumForms + `)$`)
)

// These have digits and no spaces, as identifiers do.
const (
	dateForms = `\d{4}[-/.]\d\d?[-/.]\d\d?([Tt_/].*)?|\d{4}-(\d\d|[QW]\d\d?)|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|` +
		`\d\d?/\d\d(\d\d)?|\d{8}T\d{4,6}Z?|\d\d?-?(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-?\d{2,4}`
	timeForms   = `\d\d?:\d\d.*|P(\d+[YMWD])*(T(\d+[HMS])+)?|(\d+(ms|[dhms]))+`
	amountForms = `[-+]?(\p{Sc}|USD|EUR|GBP)[\d,.]+[kKmM]?|[-+]?\d+(,\d{3})*[.,]\d+|[-+]\d{1,6}|` +
		`[-+]?[\d,.]+(\p{Sc}|%|°[CF]?|(?i:` + units + `))`
	units    = `usd|eur|gbp|[kmgt]b|[kcm]?m|[km]?g|lbs?|oz|ml|px|min|mins|sec|hours?|days?|am|pm`
	sumForms = `[\d.()+\-]*[\d)][*/+^][\d.()*/+^\-]+|\([\d.()*/+^\-]+\)|\d+\.\d+-[\d.\-]+`
)

// IsIdentifier reports whether a value is one by its field's name, or by its own shape.
func IsIdentifier(field Field, v *value.Value) bool {
	var name string
	if len(field) > 0 {
		name = field[len(field)-1]
	}
	if namesIdentifier(name) {
		return true
	}
	text := v.Str()
	if !looksLikeIdentifier(text) {
		return false
	}
	isAmount := strings.Trim(text, digits) == "" && amountName.MatchString(name)
	return !isAmount
}

const digits = "0123456789"

func namesIdentifier(name string) bool { return identifierName.MatchString(name) }

func looksLikeIdentifier(text string) bool {
	const shortest = 5
	return utf8.RuneCountInString(text) >= shortest &&
		strings.ContainsAny(text, digits) &&
		!strings.ContainsFunc(text, unicode.IsSpace) &&
		!notIdentifier.MatchString(text) &&
		!location.MatchString(text) &&
		!words.IsUnspaced(text)
}
