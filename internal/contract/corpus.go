package contract

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

// corpus is what one kind of source has said: the user, the system prompt, or tools that succeeded.
// A value is nearly always copied exactly from a recent source, so sources are split into words only
// when such a look has failed.
type corpus struct {
	sources []saying
	// concordance is nil until an excerpt is read.
	*concordance
}

type concordance struct {
	// split counts the sources that are in postings, and counted those that are in spellings.
	split, counted int
	postings       map[string][]posting
	spellings      map[string][]int
	// names are the values that a mistaken one may have meant, and named counts the sources that they are from.
	names evidenceList
	named int
}

// saying is a message's text, or a call's result.
type saying struct {
	text string
	call *Earlier
	turn int
}

func (s saying) value() *value.Value {
	if s.call != nil {
		return s.call.Result.Data()
	}
	return value.NewString(s.text)
}

// posting is a text, in lower case, that holds some word.
type posting struct {
	text   string
	source int
}

// excerpt is the sources that a corpus had at some moment.
type excerpt struct {
	*corpus
	count int
}

func (c *corpus) upTo(count int) excerpt {
	if c.concordance == nil {
		c.concordance = &concordance{}
	}
	return excerpt{c, count}
}

// mentions reports whether a value stands whole in one of the excerpts, however it is spelt there.
func mentions(excerpts []excerpt, v *value.Value) bool {
	phrase := strings.TrimPrefix(strings.TrimSpace(v.Text), "#")
	if v.Kind == value.Number {
		phrase = strings.TrimPrefix(value.CanonicalNumber(v.Text), "-")
	}
	if phrase == "" || slices.ContainsFunc(excerpts, func(x excerpt) bool { return x.lately(phrase) }) {
		return true
	}
	folded := words.Fold(phrase)
	parts := slices.Collect(words.Of(folded))
	return len(parts) == 0 ||
		slices.ContainsFunc(excerpts, func(x excerpt) bool { return x.posted(folded, parts) }) ||
		slices.ContainsFunc(excerpts, func(x excerpt) bool { return x.splitAll().posted(folded, parts) }) ||
		strings.ContainsAny(folded, digits) &&
			slices.ContainsFunc(excerpts, func(x excerpt) bool { return x.spells(phrase) })
}

func (x excerpt) posted(phrase string, parts []string) bool {
	if x.count == 0 {
		return false
	}
	rarest := x.postings[parts[0]]
	for _, word := range parts[1:] {
		if others := x.postings[word]; len(others) < len(rarest) {
			rarest = others
		}
	}
	for _, p := range slices.Backward(rarest) {
		if p.source < x.count && words.Stands(p.text, phrase) && !x.sources[p.source].call.onlyEchoes(phrase) {
			return true
		}
	}
	return false
}

// lately looks for the exact phrase in the latest sources.
func (x excerpt) lately(phrase string) bool {
	const recent = 32
	for i := x.count - 1; i >= 0 && i >= max(x.split, x.count-recent); i-- {
		if x.sources[i].vouchesFor(phrase) {
			return true
		}
	}
	return false
}

func (s saying) vouchesFor(phrase string) bool {
	if s.call == nil {
		return words.Stands(s.text, phrase)
	}
	return holdsExactly(s.call.Result.Data(), phrase) && !s.call.onlyEchoes(phrase)
}

func holdsExactly(v *value.Value, phrase string) bool {
	if v == nil || v.Kind < value.Array {
		return v.Given() && words.Stands(v.Text, phrase)
	}
	if v.Text != "" && !strings.Contains(v.Text, phrase) { // its source text, where it has one, rules most of it out
		return false
	}
	for i := range v.Kids {
		if v.Kind == value.Object && words.Stands(v.Kids[i].Key, phrase) || holdsExactly(&v.Kids[i], phrase) {
			return true
		}
	}
	return false
}

// eachText visits the keys and scalars of a value.
func eachText(v *value.Value, visit func(string)) {
	if v.Given() && v.Kind < value.Array {
		visit(v.Text)
	} else if v != nil {
		for i := range v.Kids {
			if v.Kind == value.Object {
				visit(v.Kids[i].Key)
			}
			eachText(&v.Kids[i], visit)
		}
	}
}

func (x excerpt) splitAll() excerpt {
	for ; x.count > 0 && x.split < x.count; x.split++ {
		if x.postings == nil {
			x.postings = map[string][]posting{}
		}
		eachText(x.sources[x.split].value(), func(text string) {
			p := posting{words.Fold(text), x.split}
			for word := range words.Of(p.text) {
				if known := x.postings[word]; len(known) == 0 || known[len(known)-1] != p {
					x.postings[word] = append(known, p)
				}
			}
		})
	}
	return x
}

// spells reports whether a number or an id was written in another way, as 1200.5 is in "$1,200.50", and 5550134 in
// "555-0134".
func (x excerpt) spells(phrase string) bool {
	if x.count == 0 {
		return false
	}
	if x.spellings == nil {
		x.spellings = map[string][]int{}
	}
	for ; x.counted < x.count; x.counted++ {
		eachText(x.sources[x.counted].value(), func(text string) {
			for _, key := range append(words.Numbers(text), words.Grouped(text)...) {
				x.spellings[key] = append(x.spellings[key], x.counted)
			}
		})
	}
	return slices.ContainsFunc(x.spellings[words.Key(phrase)], func(source int) bool {
		return source < x.count && !x.sources[source].call.onlyEchoes(phrase)
	})
}

// candidates returns the values, keys and words that could be identifiers.
func (x excerpt) candidates() evidenceList {
	if x.count == 0 {
		return evidenceList{}
	}
	for ; x.named < x.count; x.named++ {
		s := x.sources[x.named]
		eachText(s.value(), func(text string) {
			for word := range strings.FieldsSeq(text) {
				word = strings.Trim(word, `.,;:!?()[]{}<>"'*“”‘’`+"`")
				if word == text || strings.ContainsAny(word, "0123456789_") || word == strings.ToUpper(word) {
					x.names.add(word, s.evidence(), x.named)
				}
			}
		})
	}
	return x.names.before(x.count)
}

func (s saying) evidence() evidence {
	if s.call != nil {
		return s.call.evidence()
	}
	return evidence{"a message", s.turn}
}

// evidenceList is distinct texts in the order in which they came, each with where it first stood.
type evidenceList struct {
	texts     []string
	places    []evidence
	positions []int
	known     map[string]bool
}

func (l *evidenceList) add(text string, place evidence, position int) {
	if l.known == nil {
		l.known = map[string]bool{}
	}
	if !l.known[text] {
		l.known[text] = true
		l.addNew(text, place, position)
	}
}

// addNew is add for a list whose owner knows which texts it has.
func (l *evidenceList) addNew(text string, place evidence, position int) {
	if l.texts == nil {
		const usual = 8
		l.texts = make([]string, 0, usual)
		l.places = make([]evidence, 0, usual)
		l.positions = make([]int, 0, usual)
	}
	l.texts = append(l.texts, text)
	l.places = append(l.places, place)
	l.positions = append(l.positions, position)
}

// before returns the latest of those from before a position: few enough that a search of them has a fixed cost.
func (l *evidenceList) before(position int) evidenceList {
	const searched = 1000
	end, _ := slices.BinarySearch(l.positions, position)
	start := max(0, end-searched)
	return evidenceList{texts: l.texts[start:end], places: l.places[start:end]}
}

// nearest words the text that a mistaken one is closest to, if any is close, and says where that stood.
func nearest(text string, lists ...evidenceList) (hint string, place evidence) {
	var all evidenceList
	for _, list := range lists {
		all.texts = append(all.texts, list.texts...)
		all.places = append(all.places, list.places...)
	}
	closest := suggest.Nearest(text, all.texts)
	if closest == text {
		return "; a result has only repeated it", evidence{}
	}
	if closest == "" {
		return "", evidence{}
	}
	place = all.places[slices.Index(all.texts, closest)]
	return "; the nearest is " + value.Quote(closest) + " " + place.String(), place
}
