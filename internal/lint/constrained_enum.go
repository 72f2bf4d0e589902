package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
)

const (
	quotedChoice = `['"` + "`" + `][^'"` + "`" + `]{1,40}['"` + "`" + `]`
	anyChoice    = `(?:` + quotedChoice + `|[\w+-]+)`
	gloss        = `(?: \([^()]*\))?`
	choiceGap    = `(?:,? or |,? and |, ?| ?[|/] ?)`
	choices      = `(` + anyChoice + gloss + `(?:` + choiceGap + anyChoice + gloss + `)+)`
	listEnd      = ` ?(?:$|[.;)\]}]| \(|,? default)`
)

var (
	announcedChoices = pattern(
		`\b(?:one of(?: the following| these)?(?: values)?|either|(?:valid|allowed|possible|accepted|supported|available) \w+(?: are)?|(?:options|choices)(?: are|:)|values:|choose from):? ?[(\[{]?` + choices + listEnd,
	)
	// Without such words, only a list that stands apart, or is in quotes, is taken for the whole set.
	listedChoices = pattern(`(?:^|[:(] ?|\b(?:must|can|should) be:? )` + choices + listEnd)
	quotedChoices = pattern(`(` + quotedChoice + `(?:, ` + quotedChoice + `)*,? or ` + quotedChoice + `)`)
	// "In the format 'City, State' or 'City'" lists layouts, not values.
	layoutChoices = pattern(`\b(format( of)?|formatted as|form( of)?) ['"]`)
	oneChoice     = pattern(anyChoice)
	glosses       = pattern(`\([^()]*\)`)
	// After these, a list names where the value comes from, or when it applies.
	otherSubject = pattern(
		`\b(when|if|unless|with|without|alongside|not|never|from|returned|given|obtained|provided|created|call(ing)?|see|required|ignored|used|applies|only for)\b[^.;:(]*$|\b(for|in|of|by) (the )?$`,
	)
	sortedBy = pattern(`\b(sort|order|group|filter|rank)\w*( \w+){0,2} by $`)
	// With these, a list is not all that is allowed, or the value is several of its words.
	openEnded = pattern(
		`\b(or (an?|any|the|your)|any other|custom|also|otherwise|separated|delimited|combin\w+|prefix\w*|suffix\w*|wildcards?|common(ly)?|typical(ly)?|usually|case[- ]insensitive)\b`,
	)
	insisted = pattern(
		`^(one of|valid|allowed|possible|accepted|supported|available|options|choices|values|choose|must|should)`,
	)
)

// kindsOfValue are words that name a sort of value, not a value: "name or id" is no enum.
const kindsOfValue wordList = `absolute address city code coordinates directory domain empty file folder handle hostname id
	identifier integer ip name null number omitted optional path relative required slug string title uri url username uuid`

// categories are words for a choice among a few, after which bare words are the values themselves.
const categories wordList = `action category direction format frequency granularity kind level method mode operation order period
	priority role scope severity side size sort state status strategy style type unit units visibility`

func (t *subject) wishedEnum(f *field, text string) *wish {
	if !f.holds("string") || f.has("pattern", "format") || openEnded().MatchString(text) {
		return nil
	}
	at := announcedChoices().FindStringSubmatchIndex(text)
	if at == nil && !layoutChoices().MatchString(text) {
		at = quotedChoices().FindStringSubmatchIndex(text)
	}
	if at == nil {
		at = listedChoices().FindStringSubmatchIndex(text)
		if at == nil || !offersAlternatives(text[at[2]:at[3]]) {
			return nil
		}
	}
	before := text[:at[0]]
	lead := text[at[0]:at[2]]
	list := text[at[2]:at[3]]
	if otherSubject().MatchString(before) && !sortedBy().MatchString(before) && !strings.ContainsAny(lead, ":(") {
		return nil
	}
	// "The holder (person or company)" says what the value names, not what it is.
	isLiteral := strings.ContainsAny(list, "'\"`|") || insisted().MatchString(lead)
	if !isLiteral && !categories.has(lastWord(naming.Words(f.name))) &&
		!categories.has(lastWord(naming.Words(before))) {
		return nil
	}
	var values []string
	for _, choice := range oneChoice().FindAllString(glosses().ReplaceAllString(list, ""), -1) {
		switch word, bare := strings.ToLower(choice), strings.Trim(choice, "'\"`"); {
		case kindsOfValue.has(word), t.namesAnother(f, bare), strings.ContainsAny(bare, "<>{}*"):
			return nil
		case word != "or" && word != "and" && word != "default" && word != "defaults":
			values = append(values, value.Quote(bare))
		}
	}
	// A quoted word outside the list may be one more value.
	if len(values) < 2 ||
		slices.ContainsFunc(quotedWords(text), func(word string) bool {
			return !slices.Contains(values, value.Quote(word)) && !t.namesAnother(f, word)
		}) {
		return nil
	}
	return &wish{list, `"enum": [` + strings.Join(values, ", ") + `]`}
}

// namesAnother reports whether a word is the name of a tool or of another argument, or a value of one.
func (t *subject) namesAnother(f *field, word string) bool {
	return t.suite.Tool(word) != nil || slices.ContainsFunc(f.parent.children, func(other *field) bool {
		return other != f &&
			(other.name == word || slices.ContainsFunc(other.keyword("enum").Items(), func(v value.Value) bool { return v.Str() == word }))
	})
}

// offersAlternatives tells "(low, medium, high)" and "asc or desc" from "(city, country)".
func offersAlternatives(list string) bool {
	return strings.Contains(list, " or ") || strings.Contains(list, "|") ||
		strings.Count(list, ",") >= 2 && !strings.Contains(list, " and ")
}
