package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// loneSamples show their call just once, so that nothing else in them can make up for its loss.
func loneSamples() map[string]*value.Value {
	all := samples()
	answer := wire.Answer{Calls: []conversation.Call{{ID: "a", Tool: "pay", Raw: `{"n":1}`}}}
	request := value.MustParse(`{"messages": [` + chatUser + `]}`)
	for _, codec := range protocol.All() {
		rendered := codec.Render(answer)
		all[codec.Name()] = value.NewObject("request", request, "response", value.MustParse(rendered.Plain))
		frames := wire.NewDecoder(codec, 200).Feed([]byte(strings.Join(rendered.Frames, "")))
		events := value.NewArray()
		for _, frame := range frames {
			events.Kids = append(events.Kids, frame.Events...)
		}
		all[codec.Name()+" events"] = value.NewObject("request", request, "response", events)
	}
	for name := range recordSamples {
		all[name+", first alone"] = value.NewArray(all[name].At(0))
	}
	return all
}

func asPython(v *value.Value) string {
	return strings.NewReplacer(`\"`, `"`, `"`, `'`, "null", "None").Replace(v.JSON())
}

var mutations = map[string]func(v value.Value) value.Value{
	"renamed":     func(v value.Value) value.Value { return v.Named("x_" + v.Key + "_x") },
	"in a list":   func(v value.Value) value.Value { return value.NewArray(&v).Named(v.Key) },
	"in a record": func(v value.Value) value.Value { return value.NewObject("wrapped", &v).Named(v.Key) },
	"as JSON":     func(v value.Value) value.Value { return value.NewString(v.JSON()).Named(v.Key) },
	"as Python":   func(v value.Value) value.Value { return value.NewString(asPython(&v)).Named(v.Key) },
	"of another kind": func(v value.Value) value.Value {
		if v.Kind != value.String {
			return v
		}
		return value.NewString("x_" + v.Text).Named(v.Key)
	},
}

// isPayload reports whether a value is the call's name or arguments, of which a change is simply another call.
func isPayload(v *value.Value) bool {
	return strings.Contains(v.Str(), "pay") && len(v.Text) < 10 || strings.ReplaceAll(v.Text, " ", "") == `{"n":1}` || v.Key == "arguments" && v.Kind == value.String ||
		v.Get("n") != nil
}

// mutants yields each copy of a value in which one part is changed, with the path to that part.
func mutants(v *value.Value, kind string, yield func(path string, mutant *value.Value)) {
	for i := range v.Kids {
		with := func(kid value.Value) *value.Value {
			changed := &value.Value{Kind: v.Kind, Kids: slices.Clone(v.Kids)}
			changed.Kids[i] = kid
			return changed
		}
		kid := &v.Kids[i]
		place := fmt.Sprintf("/%d:%s", i, kid.Key)
		if kind == "renamed" || !isPayload(kid) {
			yield(place, with(mutations[kind](*kid)))
		}
		if isPayload(kid) {
			continue
		}
		inner := decoded(kid)
		mutants(inner, kind, func(path string, mutant *value.Value) {
			if inner != kid {
				mutant = value.NewString(mutant.JSON())
			}
			yield(place+path, with(mutant.Named(kid.Key)))
		})
	}
}

// losesTheCall reports whether a record would pass without its call having been judged.
func losesTheCall(record *value.Value) bool {
	log := Read(value.MustParse(record.JSON()))
	if log.Conversation == nil || log.Unread != nil {
		return false
	}
	for _, e := range log.Events {
		for _, call := range e.Calls {
			if call.Tool == "pay" && (call.Arguments.JSON() == `{"n":1}` || call.Fault != nil) {
				return false
			}
		}
	}
	return true
}

func TestNoMutantLosesItsCall(t *testing.T) {
	tried := 0
	for name, sample := range loneSamples() {
		if log := Read(value.MustParse(sample.JSON())); log.Unread != nil || log.Conversation == nil || losesTheCall(sample) {
			t.Errorf("%s itself is not read: %v", name, log.Unread)
		}
		for kind := range mutations {
			mutants(sample, kind, func(path string, mutant *value.Value) {
				tried++
				if losesTheCall(mutant) {
					t.Errorf("%s, with %s %s, loses its call", name, path, kind)
				}
			})
		}
	}
	t.Logf("%d mutants", tried)
}

// TestNoMutantOfALongConversationLosesItsCall sets the changed messages among sound ones of other forms.
func TestNoMutantOfALongConversationLosesItsCall(t *testing.T) {
	forms := slices.Sorted(maps.Keys(messageSamples))
	testkit.Property(t, func(t *rapid.T) {
		messagesOf := func(label, tool string) *value.Value {
			text := messageSamples[rapid.SampledFrom(forms).Draw(t, label)]
			return value.MustParse("[" + strings.ReplaceAll(text, "pay", tool) + "]")
		}
		var all []*value.Value
		kind := rapid.SampledFrom(slices.Sorted(maps.Keys(mutations))).Draw(t, "mutation")
		mutants(messagesOf("form", "pay"), kind, func(_ string, mutant *value.Value) { all = append(all, mutant) })
		mutant := all[rapid.IntRange(0, len(all)-1).Draw(t, "mutant")]
		record := value.NewObject("messages", slices.Concat(messagesOf("before", "get").Kids, mutant.Kids, messagesOf("after", "log").Kids))
		if losesTheCall(record) {
			t.Fatalf("the call is lost in %s", record.JSON())
		}
	})
}
