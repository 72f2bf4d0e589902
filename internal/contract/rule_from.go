package contract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

var fromKind = kind{
	name:  "from",
	shape: `{"type": "object", "additionalProperties": ` + textsShape + `}`,
	manual: ManualEntry{
		Topic: originTopic,
		Forms: []string{"from: {field: tool.path}"},
		Holds: "Each field's value appeared at that path in an earlier successful result.",
		Details: "Of a list of sources, any one will do. `*` steps through a map, and a path that ends at a map " +
			"gives the map and its keys. `$user` and `$system` are sources too, read as `grounded` reads " +
			"them.",
	},
	on:          onAnything,
	reads:       []Input{HistoryInput},
	apart:       true,
	listsValues: true,
	read:        pairsOf("{field: tool.path}", ruleReader.origins),
	check:       (*evaluation).from,
	probe:       probeFrom,
}

func (r ruleReader) origins(pair *value.Value) Target {
	var sources []Target
	for _, item := range source.OneOrMore(pair) {
		sources = append(sources, r.origin(&item))
	}
	if sources == nil {
		r.WrongType(pair, "a source such as tool.path or $user, or a list of them")
		return Target{}
	}
	return Target{Tool: sources[0].Tool, Field: sources[0].Field, Or: sources[1:]}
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
	if strings.HasPrefix(text, "$") && r.Contract.Tool(name) == nil {
		return r.speaker(text, at)
	}
	tool := r.Tool(name, at)
	if name == text {
		return Target{Tool: name}
	}
	field := r.field(text[len(name)+1:], at).field
	named := field
	if star := slices.Index(field, "*"); star >= 0 {
		named = field[:star]
	}
	if len(named) > 0 && !slices.Contains(field, "") {
		r.ResultField(tool, named.String(), at)
	}
	return Target{Tool: name, Field: field}
}

func (r ruleReader) speaker(name string, at *value.Value) Target {
	switch name {
	case UserSource:
		r.dependsOn(MessagesInput)
	case SystemSource:
		r.dependsOn(MessagesInput, SystemInput)
	default:
		r.Fail(at, "unknown source %q%s", name, suggest.HintOrList(name, []string{UserSource, SystemSource}))
	}
	return Target{Tool: name}
}

// Offers visits each value that a source of `from` takes from a result, and reports whether the result has its path.
func (t Target) Offers(result *value.Value, visit func(*value.Value)) (found bool) {
	rest := Target{Field: t.Field[min(1, len(t.Field)):]}
	switch {
	case result == nil:
		return false
	case result.Kind == value.Array && (len(t.Field) == 0 || t.Field[0] != "*"):
		for i := range result.Kids {
			t.Offers(&result.Kids[i], visit)
		}
	case len(t.Field) == 0:
		for _, member := range result.Members() {
			visit(value.NewString(member.Key))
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

// eachOffer gives take what the target's sources offer in a call's result. lacks is given each source whose path is
// missing.
func (t *Target) eachOffer(call *Earlier, take func(*value.Value), lacks func(Target)) {
	if t.Tool == call.Tool && !t.Offers(call.Result.Data(), take) && lacks != nil {
		lacks(*t)
	}
	for i := range t.Or {
		t.Or[i].eachOffer(call, take, lacks)
	}
}

func (e *evaluation) checkOrigin(c cell, target *Target) {
	if e.full() || e.wasOffered(c.value, target) {
		return
	}
	var spoken []excerpt
	var tools, denials []string
	for _, source := range target.Sources() {
		if source.Tool == UserSource || source.Tool == SystemSource {
			spoken = append(spoken, e.Past.excerpt(source.Tool))
			denials = append(denials, "no "+source.Tool[1:]+" message")
		} else if !slices.Contains(tools, source.Tool) {
			tools = append(tools, source.Tool)
		}
	}
	canBeSaid := c.value.Is(value.String) || c.value.Is(value.Number)
	if spoken != nil && canBeSaid && mentions(spoken, c.value) {
		return
	}
	offered, remedy := e.offered(target)
	if tools == nil {
		remedy = "do not make it up"
	} else {
		denials = slices.Insert(denials, 0, "no earlier result of "+strings.Join(tools, " or "))
	}
	hint, place := originHint(c.value.Text, spoken, offered)
	e.shown(place.turn, c.path(), "%s is %s, which %s gave; %s%s",
		c.path(), c.value.Brief(), strings.Join(denials, " and "), remedy, hint)
}

// wasOffered reports whether an earlier result of the target's tools gave a value.
func (e *evaluation) wasOffered(wanted *value.Value, target *Target) bool {
	// Maps have their own index, so that none is encoded for an argument that is a string.
	isMap := wanted.Kind == value.Object
	first := ofSuccesses(
		e.Past,
		indexKey{target, strconv.FormatBool(isMap)},
		func(call *Earlier, first map[string]*Earlier) {
			target.eachOffer(call, func(v *value.Value) {
				if (v.Kind == value.Object) != isMap {
					return
				}
				if key := sameAs(v); first[key] == nil && (isMap || !call.onlyEchoes(v.Text)) {
					first[key] = call
				}
			}, nil)
		},
	)
	return e.Past.knows(first[sameAs(wanted)])
}

// originHint words the value that was probably meant, or else the last few that the tools gave.
func originHint(text string, spoken []excerpt, offered evidenceList) (string, evidence) {
	hint, place := nearest(text, append(mapped(spoken, excerpt.candidates), offered)...)
	last := len(offered.texts) - 1
	if hint != "" || last < 0 {
		return hint, place
	}
	latest := strings.Join(mapped(offered.texts[max(0, last-4):], value.Quote), ", ")
	place = offered.places[last]
	return "; it gave " + value.Shorten(latest, 160) + " " + place.String(), place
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
				all.lacking = call
				all.path = source.Field
			}
		})
	})[""], &offers{})
	if e.Past.knows(all.lacking) {
		return all.before(e.Past.answered), "its result has no " + all.path.String()
	}
	return all.before(e.Past.answered), "look it up there first"
}

func probeFrom(rule *Rule) (probing Probing) {
	for i, target := range rule.Targets {
		for _, source := range target.Sources() {
			circumstance := Circumstance{Act: Called, Tool: source.Tool, Source: rule.Fields[i], Gives: source.Field}
			switch source.Tool {
			case UserSource:
				circumstance = Circumstance{Act: UserSays}
			case SystemSource:
				circumstance = Circumstance{Act: SystemSays}
			}
			probing.Circumstances = append(probing.Circumstances, circumstance)
		}
	}
	return probing
}
