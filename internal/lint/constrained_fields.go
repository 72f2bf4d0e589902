package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// wish is a constraint that a description asks for and the schema lacks.
type wish struct {
	// phrase is the description's own wording, and keywords say the same in the schema.
	phrase, keywords string
}

func checkConstrainedFields(t *subject) {
	for _, f := range t.arguments.descendants() {
		if f.has("enum", "const") || t.inCatalog(f) {
			continue
		}
		if f.isFreeForm() && len(f.keyword("additionalProperties").Members()) == 0 &&
			!f.has("patternProperties", "propertyNames") {
			t.reportField(
				f,
				"declare each field with its type, and an enum or bounds where they apply",
				"accepts any object, so the schema rules out no mistake",
			)
			continue
		}
		text := t.demands(f)
		for _, find := range []func(*field, string) *wish{wishedType, wishedFormat, wishedBounds, t.wishedEnum} {
			if w := find(f, text); w != nil && !t.refusesASample(f, w) {
				t.reportField(
					f,
					"put it in the schema: "+w.keywords,
					"asks for %q only in words",
					value.Shorten(strings.TrimSpace(w.phrase), 60),
				)
				break
			}
		}
	}
}

func (t *subject) inCatalog(f *field) bool {
	return slices.ContainsFunc(t.Rules, func(r *contract.Rule) bool { return r.CatalogFor(f.path) != nil })
}

// example matches from "e.g." to the end of the sentence or bracket: what follows is no full list.
var example = pattern(
	`\b(e\.? ?g\b\.?|for example|for instance|examples?\b|such as|like\b|including)([^.;)]|\.\S)*|[^.;:(]*(\betc\b|\.\.\.|…)`,
)

// demands returns what is asked of an argument in words: its description without the examples,
// and a sentence such as "reason must be ..." in the tool's.
func (t *subject) demands(f *field) string {
	text := t.description(f)
	for _, verb := range []string{" must be ", " should be ", " is one of "} {
		if _, rest, found := strings.Cut(" "+strings.ReplaceAll(t.Description, "`", ""), " "+f.name+verb); found {
			sentence, _, _ := strings.Cut(rest, ". ")
			text += "." + verb + sentence
		}
	}
	return example().ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
}

var (
	truthWording   = pattern(`\btrue['"]?( or |/)['"]?false\b`)
	integerWording = pattern(`\b(whole number|(must be|should be|as) an integer)\b|^(an )?integer\b`)
	numberWording  = pattern(`\b(must be|should be) (a )?(positive )?(number|numeric)\b`)
)

func wishedType(f *field, text string) *wish {
	if severalForms().MatchString(truthWording().ReplaceAllString(text, "")) {
		return nil
	}
	if phrase := truthWording().FindString(text); phrase != "" && f.holds("string") && !f.holds("boolean") {
		return &wish{phrase, `"type": "boolean"`}
	}
	if f.has("pattern", "multipleOf") || f.holds("integer") {
		return nil
	}
	if phrase := integerWording().FindString(text); phrase != "" && f.holds("string", "number") {
		return &wish{phrase, `"type": "integer"`}
	}
	if phrase := numberWording().FindString(text); phrase != "" && f.holds("string") && !f.holds("number") {
		return &wish{phrase, `"type": "number"`}
	}
	return nil
}

var (
	stampLayout   = pattern(`\bYYYY-MM-DD'?T'?HH[\w:.+±]*`)
	stampWording  = pattern(`\b(ISO[ -]?8601|RFC[ -]?3339)\b`)
	layoutWording = pattern(`\b(YYYY|MM|DD|HH)([-/:. ](YYYY|MM|DD|HH|SS))+\b`)
	layoutLetters = pattern(`[a-z]`)
	codeWording   = pattern(`\b(two|2|three|3)[- ]letter\b|\bISO[ -]?4217\b`)
	// A value with several forms fits no one format.
	severalForms = pattern(
		`\b(or|either|also|ranges?|intervals?|relative|natural|separated|optionally|otherwise|empty|typically|usually)\b|\bfor (dates|numbers|text)\b`,
	)
	momentWording = pattern(`\b(time|timestamp|date-?time|instant|RFC[ -]?3339)\b`)
	zoneWording   = pattern(`(?-i:Z)|[+±]`)
	emailWording  = pattern(`\bvalid e-?mail\b`)
	regexWording  = pattern(`\b(?:must match|matching|matches)(?: the)?(?: pattern| regex)?:? (\^\S+\$)`)
)

func wishedFormat(f *field, text string) *wish {
	if !f.holds("string") || f.has("format", "pattern") || lastWord(naming.Words(f.name)) == "format" ||
		severalForms().MatchString(text) {
		return nil
	}
	stamped := stampLayout().FindString(text)
	stamp := stampWording().FindString(text)
	layout := layoutWording().FindString(text)
	switch words := naming.Words(f.name); {
	case stamp != "" && slices.Contains(words, "duration"):
		return &wish{stamp, `"format": "duration"`}
	case strings.HasPrefix(strings.ToUpper(stamped), "YYYY") && !zoneWording().MatchString(stamped):
		return nil // date-time needs a zone
	case stamped != "", stamp != "" && layout == "" && momentWording().MatchString(text):
		return &wish{cmp.Or(stamped, stamp), `"format": "date-time"`}
	case len(layoutWording().FindAllString(text, 2)) > 1:
		return nil
	case strings.EqualFold(layout, "YYYY-MM-DD"):
		return &wish{layout, `"format": "date"`}
	case layout != "":
		return &wish{layout, `"pattern": "^` + layoutLetters().ReplaceAllString(layout, "[0-9]") + `$"`}
	}
	if phrase := codeWording().FindString(text); phrase != "" && !f.has("maxLength") {
		length := "3"
		if phrase[0] == '2' || strings.EqualFold(phrase[:3], "two") {
			length = "2"
		}
		return &wish{phrase, `"pattern": "^[A-Za-z]{` + length + `}$"`}
	}
	if phrase := emailWording().FindString(text); phrase != "" {
		return &wish{phrase, `"format": "email"`}
	}
	if match := regexWording().FindStringSubmatch(text); match != nil {
		return &wish{match[0], `"pattern": ` + value.Quote(match[1])}
	}
	return nil
}
