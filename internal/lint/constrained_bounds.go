package lint

import (
	"cmp"
	"strings"
)

const numeral = `(-?\d+(?:,\d{3})*(?:\.\d+)?)`

var (
	rangeWording = pattern(
		`(?:\bbetween |\bfrom |\brange:? |^|[ (\[])` + numeral + `(?: to | ?[-–] ?|\.\.)` + numeral + `\b|\bbetween ` + numeral + ` and ` + numeral,
	)
	upperWording = pattern(
		`(?:\b(at most|up to|no more than|not exceed|max(?:imum)?(?: value| length)?(?: of| is)?|less than|fewer than)[: ]+|(<=?|≤) ?)` + numeral + `|` + numeral + ` or (?:less|fewer)`,
	)
	lowerWording = pattern(
		`(?:\b(at least|no less than|min(?:imum)?(?: value| length)?(?: of| is)?|greater than)[: ]+|(>=?|≥) ?)` + numeral + `|` + numeral + ` or (?:more|greater)`,
	)
	signWording = pattern(
		`\b((must|should) be (a )?positive|positive (integer|number|whole|amount)|non-?negative|(not|never) be negative|greater than zero)\b`,
	)
	// A description that gives negative values a meaning does not forbid them.
	signedWording = pattern(`\b(negative (is|for|means|to|values?|numbers?)|or negative)\b`)
	lengthWording = pattern(`^ ?(characters|chars)\b`)
	// A limit in another unit, or one that has a condition, is not the field's own bound.
	foreignWording = pattern(`^ ?(%|[kmg]i?b\b|(\w+ )?(if|when|for|means|per)\b)`)
)

// bound is one end of a range, as a description words it.
type bound struct {
	phrase, number, after string
	exclusive             bool
}

func wishedBounds(f *field, text string) *wish {
	lower, upper := statedBounds(text)
	var w wish
	var keywords []string
	for _, end := range []struct {
		bound  *bound
		prefix string
	}{{lower, "min"}, {upper, "max"}} {
		if keyword := missingKeyword(f, end.prefix, end.bound); keyword != "" {
			w.phrase = cmp.Or(w.phrase, strings.Trim(end.bound.phrase, " (["))
			keywords = append(keywords, `"`+keyword+`": `+strings.ReplaceAll(end.bound.number, ",", ""))
		}
	}
	w.keywords = strings.Join(keywords, ", ")
	if w.keywords == "" {
		return nil
	}
	return &w
}

func statedBounds(text string) (lower, upper *bound) {
	following := func(phrase string) string {
		_, after, _ := strings.Cut(text, phrase)
		return after
	}
	if m := rangeWording().FindStringSubmatch(text); m != nil {
		return &bound{
				phrase: m[0],
				number: m[1] + m[3],
				after:  following(m[0]),
			}, &bound{
				phrase: m[0],
				number: m[2] + m[4],
				after:  following(m[0]),
			}
	}
	read := func(m []string) *bound {
		if m == nil {
			return nil
		}
		wording := strings.ToLower(m[1] + m[2])
		return &bound{
			m[0],
			m[3] + m[4],
			following(m[0]),
			wording == "<" || wording == ">" || wording == "less than" || wording == "greater than",
		}
	}
	lower = read(lowerWording().FindStringSubmatch(text))
	upper = read(upperWording().FindStringSubmatch(text))
	if upper != nil && lower != nil && strings.HasSuffix(lower.phrase, upper.phrase) {
		upper = nil // "less than" within "no less than"
	}
	if phrase := signWording().FindString(text); lower == nil && phrase != "" && !signedWording().MatchString(text) {
		lower = &bound{phrase: phrase, number: "0", exclusive: !strings.Contains(strings.ToLower(phrase), "negative")}
	}
	return lower, upper
}

// missingKeyword returns the keyword that would state the bound, or "" if the field has one.
// The prefix is min or max.
func missingKeyword(f *field, prefix string, b *bound) string {
	inclusive := prefix + "imum"
	exclusive := "exclusiveM" + prefix[1:] + "imum"
	switch {
	case b == nil || foreignWording().MatchString(b.after) || f.has(inclusive, exclusive, prefix+"Length", prefix+"Items", "pattern"):
		return ""
	case f.holds("string") && lengthWording().MatchString(b.after):
		return prefix + "Length"
	case f.is("integer", "number") && b.exclusive:
		return exclusive
	case f.is("integer", "number"):
		return inclusive
	case f.is("array") && !f.holds("integer", "number") && !b.exclusive:
		return prefix + "Items"
	}
	return ""
}
