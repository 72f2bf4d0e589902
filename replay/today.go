package replay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// noteShifted keeps the results that a request is the first to hold, where they are not those of the turn that it
// matches.
func (p *player) noteShifted(index int, asked wire.Exchange) {
	if p.then.mask == nil && p.then.volatile.IsEmpty() {
		return
	}
	added := len(p.recorded.Turns[index].Add)
	fresh := p.now.results(asked, added)
	for i, old := range p.then.results(p.recorded.Exchange(index), added) {
		if i >= len(fresh) || old.Text == fresh[i].Text {
			continue
		}
		p.shifted[[2]string{old.CallID, old.Text}] = fresh[i]
		data := func(e conversation.Event) *value.Value {
			return volatile.Set{}.Mask(conversation.ResultOfText(e.Text, false).Data())
		}
		p.aliases = slices.Concat(aliasesBetween(data(old), data(fresh[i])), p.aliases)
	}
}

// aliasesBetween pairs what differs in two values that match, and so is volatile: whole values, and words within texts.
func aliasesBetween(recorded, now *value.Value) (aliases []volatile.Alias) {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
		})
	}
	for _, d := range diff.Differences(recorded, now) {
		if !d.Before.Given() || !d.After.Given() || d.Before.Kind != d.After.Kind ||
			d.Before.Kind != value.String && d.Before.Kind != value.Number {
			continue
		}
		field, _, _ := strings.Cut(d.Path[strings.LastIndexByte(d.Path, '.')+1:], "[")
		aliases = append(aliases, volatile.Alias{Field: field, Recorded: d.Before, Now: d.After})
		if old, fresh := words(d.Before.Str()), words(d.After.Str()); len(old) > 1 && len(old) == len(fresh) {
			for i := range old {
				if old[i] != fresh[i] && len(old[i]) >= volatile.Distinctive {
					aliases = append(
						aliases,
						volatile.Alias{Field: field, Recorded: value.NewString(old[i]), Now: value.NewString(fresh[i])},
					)
				}
			}
		}
	}
	return aliases
}

// noteMatches pairs what the volatile patterns match in the part of a request that is new, as in a prompt.
func (p *player) noteMatches(index int, asked wire.Exchange) {
	patterns := p.then.volatile.Patterns()
	if patterns.IsEmpty() {
		return
	}
	news := func(x wire.Exchange) *value.Value {
		shared, items := transcript.Split(x.Codec, x.Request)
		added := items[max(0, len(items)-len(p.recorded.Turns[index].Add)):]
		said := value.NewArray()
		for _, e := range wire.Messages(x.Codec, shared) {
			said.Kids = append(said.Kids, *value.NewString(e.Text))
		}
		for _, e := range x.Codec.Messages(added) {
			said.Kids = append(said.Kids, *value.NewString(e.Text))
		}
		return said
	}
	for _, alias := range patterns.Matches(news(p.recorded.Exchange(index)), news(asked)) {
		isKnown := func(known volatile.Alias) bool {
			return value.Equal(known.Recorded, alias.Recorded) && value.Equal(known.Now, alias.Now)
		}
		if !slices.ContainsFunc(p.aliases, isKnown) {
			p.aliases = slices.Insert(p.aliases, 0, alias)
		}
	}
}

// withTodaysValues returns a recorded reply in which each argument that repeats a volatile value has today's.
func (p *player) withTodaysValues(body string) string {
	if len(p.aliases) == 0 {
		return body
	}
	return protocol.RewriteArguments(body, func(arguments *value.Value) *value.Value {
		fresh := volatile.Translate(arguments, p.aliases, false)
		for _, d := range diff.Differences(arguments, fresh) {
			for _, alias := range p.aliases {
				if strings.Contains(d.Before.Text, alias.Recorded.Text) && strings.Contains(d.After.Text, alias.Now.Text) {
					p.noteServed(alias)
				}
			}
		}
		return fresh
	})
}

func (p *player) noteServed(alias volatile.Alias) {
	if !slices.ContainsFunc(p.now.served, func(a volatile.Alias) bool { return a.Recorded == alias.Recorded }) {
		p.now.served = slices.Insert(p.now.served, 0, alias)
	}
}

// output returns what an agent printed as the lines that a golden pins.
func (p *player) output(printed string) []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text := p.suite.Redactor.Text(strings.ToValidUTF8(strings.ReplaceAll(printed, "\r\n", "\n"), "\uFFFD"))
	// An id is as volatile in the output as it was in its result, whether it is today's or the model's recorded words
	// hold it.
	var pairs []string
	for _, alias := range slices.Concat(p.aliases, p.now.served) {
		if len(alias.Now.Text) >= volatile.Distinctive && len(alias.Recorded.Text) >= volatile.Distinctive &&
			!strings.Contains(alias.Now.Text, " ") {
			pairs = append(pairs, alias.Now.Text, volatile.Masked, alias.Recorded.Text, volatile.Masked)
		}
	}
	text = p.now.volatile.MaskText(strings.NewReplacer(pairs...).Replace(text))
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = p.now.volatile.MaskText(line)
	}
	return lines
}
