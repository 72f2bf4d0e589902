package lint

import (
	"strings"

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
	announcedChoices = pattern(`\b(?:one of(?: the following| these)?(?: values)?|either|(?:valid|allowed|possible|accepted|supported|available) \w+(?: are)?|(?:options|choices)(?: are|:)|values:|choose from):? ?[(\[{]?` + choices + listEnd)
	// Without such words, only a list that stands apart, or is in quotes, is taken for the whole set.
	listedChoices = pattern(`(?:^|[:(] ?|\b(?:must|can|should) be:? )` + choices + listEnd)
	quotedChoices = pattern(`(` + quotedChoice + `(?:, ` + quotedChoice + `)*,? or ` + quotedChoice + `)`)
	// "In the format 'City, State' or 'City'" lists layouts, not values.
	layoutChoices = pattern(`\b(format( of)?|formatted as|form( of)?) ['"]`)
	oneChoice     = pattern(anyChoice)
	glosses       = pattern(`\([^()]*\)`)
)

// kindsOfValue are words that name a sort of value, not a value: "name or id" is no enum.
const kindsOfValue wordList = `absolute address city code coordinates directory domain empty file folder handle hostname id
	identifier integer ip name null number omitted optional path relative required slug string title uri url username uuid`

func wishedEnum(f *field, text string) *wish {
	if !f.holds("string") || f.has("pattern", "format") {
		return nil
	}
	match := announcedChoices().FindStringSubmatch(text)
	if match == nil && !layoutChoices().MatchString(text) {
		match = quotedChoices().FindStringSubmatch(text)
	}
	if match == nil {
		if match = listedChoices().FindStringSubmatch(text); match == nil || !offersAlternatives(match[1]) {
			return nil
		}
	}
	var values []string
	for _, choice := range oneChoice().FindAllString(glosses().ReplaceAllString(match[1], ""), -1) {
		switch word := strings.ToLower(choice); {
		case kindsOfValue.has(word):
			return nil
		case word != "or" && word != "and" && word != "default" && word != "defaults":
			values = append(values, value.Quote(strings.Trim(choice, "'\"`")))
		}
	}
	if len(values) < 2 {
		return nil
	}
	return &wish{match[1], `"enum": [` + strings.Join(values, ", ") + `]`}
}

// offersAlternatives tells "(low, medium, high)" and "asc or desc" from "(city, country)".
func offersAlternatives(list string) bool {
	return strings.Contains(list, " or ") || strings.Contains(list, "|") || strings.Count(list, ",") >= 2 && !strings.Contains(list, " and ")
}
