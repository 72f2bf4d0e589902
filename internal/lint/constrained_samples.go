package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

var (
	quotedWord = pattern(`(?:^|[\s(\[:,])(` + quotedChoice + `)`)
	dateSample = pattern(`\b\d{4}-\d\d(?:-\d\d)?(?:[T ]\d\d:[\d:.]*\d(?:Z|[+-]\d\d:?\d\d)?)?`)
	// A default, or a number with a meaning of its own, as in "-1 for no limit".
	numberSample = pattern(
		`\bdefaults?(?: to| is|:| =)? (-?\d+(?:\.\d+)?)|(?:^|[ (])(-?\d+) ?(?:=|(?:for|means|disables|to [a-z]+|is unlimited)\b)`,
	)
)

// refusesASample tries a suggestion on the values that the argument's own schema and description show.
func (t *subject) refusesASample(f *field, w *wish) bool {
	doc, err := value.Parse("{" + w.keywords + "}")
	if err != nil {
		return true
	}
	suggested, err := schema.Compile(doc, schema.Options{Formats: true})
	if err != nil {
		return true
	}
	if doc.Get("type") != nil {
		return false // every sample is written for the type that it has today
	}
	return slices.ContainsFunc(t.samples(f), func(sample value.Value) bool {
		return len(suggested.Check(&sample).Findings) > 0
	})
}

func (t *subject) samples(f *field) (samples []value.Value) {
	shown := slices.Concat(
		value.NewArray(f.keyword("default"), f.keyword("example")).Kids,
		f.keyword("examples").Items(),
	)
	for _, sample := range shown {
		if sample.Is(value.Array) {
			samples = append(samples, sample.Kids...)
		} else if sample.Given() && sample.JSON() != `""` {
			samples = append(samples, sample)
		}
	}
	text := t.description(f)
	if f.holds("string") {
		words := dateSample().FindAllString(text, -1)
		return append(
			samples,
			value.NewStrings(append(words, quotedWords(strings.Join(example().FindAllString(text, -1), " "))...)).
				Items()...)
	}
	for _, match := range numberSample().FindAllStringSubmatch(text, -1) {
		if number, err := value.Parse(match[1] + match[2]); err == nil {
			samples = append(samples, *number)
		}
	}
	return samples
}

func quotedWords(text string) (words []string) {
	for _, match := range quotedWord().FindAllStringSubmatch(text, -1) {
		words = append(words, match[1][1:len(match[1])-1])
	}
	return words
}
