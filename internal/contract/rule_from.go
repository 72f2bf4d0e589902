package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

var fromKind = kind{
	name: "from", holds: "Each field's value appeared in one of its sources: tool.path in an earlier result, $user or $system.", reads: "history", apart: true,
	shape: `{"type": "object", "additionalProperties": ` + textsShape + `}`, check: (*evaluation).from,
	read: pairsOf("{field: tool.path}", func(r ruleReader, pair *value.Value) Target {
		var sources []Target
		for _, item := range source.OneOrMore(pair) {
			sources = append(sources, r.origin(&item))
		}
		if sources == nil {
			r.WrongType(pair, "a source such as tool.path or $user, or a list of them")
			return Target{}
		}
		return Target{Tool: sources[0].Tool, Field: sources[0].Field, Or: sources[1:]}
	}),
}

// origin splits tool.path after the longest tool name that fits, since a name may hold dots.
func (r ruleReader) origin(at *value.Value) Target {
	text := r.Text(at)
	name, _, _ := strings.Cut(text, ".")
	for _, tool := range r.Contract.Tools {
		if len(tool.Name) > len(name) && strings.HasPrefix(text+".", tool.Name+".") {
			name = tool.Name
		}
	}
	if speakers := []string{UserSource, SystemSource}; strings.HasPrefix(text, "$") && r.Contract.Tool(name) == nil {
		if !slices.Contains(speakers, text) {
			r.Fail(at, "unknown source %q%s", text, suggest.HintOrList(text, speakers))
		}
		return Target{Tool: text}
	}
	target, tool := Target{Tool: name}, r.Tool(name, at)
	if name != text {
		target.Field = r.field(text[len(name)+1:], at).field
		if known := target.Field[:slices.Index(append(slices.Clip(target.Field), "*"), "*")]; len(known) > 0 && !slices.Contains(target.Field, "") {
			r.ResultField(tool, known.String(), at)
		}
	}
	return target
}

// Offers visits each value that a source of `from` takes from a result, and reports whether the result has its path.
func (t Target) Offers(result *value.Value, visit func(*value.Value)) (found bool) {
	switch rest := (Target{Field: t.Field[min(1, len(t.Field)):]}); {
	case result == nil:
		return false
	case result.Kind == value.Array && (len(t.Field) == 0 || t.Field[0] != "*"):
		for i := range result.Kids {
			t.Offers(&result.Kids[i], visit)
		}
	case len(t.Field) == 0:
		for _, member := range result.Members() {
			if visit(value.NewString(member.Key)); source.IsNumber(member.Key) {
				visit(value.NewNumber(member.Key))
			}
		}
		if result.Given() {
			visit(result)
		}
	case t.Field[0] == "*":
		for i := range result.Kids {
			rest.Offers(&result.Kids[i], visit)
		}
	default:
		return rest.Offers(result.Get(t.Field[0]), visit)
	}
	return true
}

func (e *evaluation) from() {
	for i := range e.rule.Targets {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			row[0].leaves(func(c cell) { e.checkOrigin(c, &e.rule.Targets[i]) })
		})
	}
}

// eachOffer gives take what the target's sources offer in a call's result. lacks is given each source whose path is missing.
func (t *Target) eachOffer(call *Earlier, take func(*value.Value), lacks func(Target)) {
	for _, source := range t.Sources() {
		if source.Tool == call.Tool && !source.Offers(call.Result.Data(), take) && lacks != nil {
			lacks(source)
		}
	}
}

func (e *evaluation) checkOrigin(c cell, target *Target) {
	kind := c.value.Kind // each has its own index, so that no map is encoded for an argument that is a string
	first := ofSuccesses(e.Past, indexKey{target, kind.String()}, func(call *Earlier, first map[string]*Earlier) {
		target.eachOffer(call, func(v *value.Value) {
			if v.Kind == kind {
				keepFirst(first, v.Canonical(), call)
			}
		}, nil)
	})
	if e.full() || e.Past.knows(first[c.value.Canonical()]) {
		return
	}
	var spoken []excerpt
	var tools, denials []string
	for _, source := range target.Sources() {
		if source.Tool == UserSource || source.Tool == SystemSource {
			spoken, denials = append(spoken, e.Past.excerpt(source.Tool)), append(denials, "no "+source.Tool[1:]+" message")
		} else if !slices.Contains(tools, source.Tool) {
			tools = append(tools, source.Tool)
		}
	}
	if spoken != nil && (kind == value.String || kind == value.Number) && mentions(spoken, c.value) {
		return
	}
	offered, remedy := e.offered(target)
	if tools == nil {
		remedy = "do not make it up"
	} else {
		denials = slices.Insert(denials, 0, "no earlier result of "+strings.Join(tools, " or "))
	}
	hint, place := nearest(c.value.Text, append(mapped(spoken, excerpt.candidates), offered)...)
	if last := len(offered.texts) - 1; hint == "" && last >= 0 {
		place = offered.places[last]
		hint = "; it gave " + value.Shorten(strings.Join(mapped(offered.texts[max(0, last-4):], value.Quote), ", "), 160) + " " + place.String()
	}
	e.shown(place.turn, c.path(), "%s is %s, which %s gave; %s%s", c.path(), c.value.Brief(), strings.Join(denials, " and "), remedy, hint)
}

// offered returns what the target's tools have given, and what to do about a value that is not among that.
func (e *evaluation) offered(target *Target) (evidenceList, string) {
	type offers struct {
		evidenceList
		lacking *Earlier
		path    Field
	}
	all := cmp.Or(ofSuccesses(e.Past, indexKey{owner: target}, func(call *Earlier, only map[string]*offers) {
		keepFirst(only, "", &offers{})
		all := only[""]
		target.eachOffer(call, func(v *value.Value) {
			if v.Kind < value.Array {
				all.add(v.Text, call.evidence(), call.position)
			}
		}, func(source Target) {
			if all.lacking == nil {
				all.lacking, all.path = call, source.Field
			}
		})
	})[""], &offers{})
	if e.Past.knows(all.lacking) {
		return all.before(len(e.Past.answered)), "its result has no " + all.path.String()
	}
	return all.before(len(e.Past.answered)), "look it up there first"
}
