package playback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Cause is one reason why a transcript is stale.
type Cause struct {
	What string
	// Diff shows the change in a few lines.
	Diff []string
	// Breaks are the anchors and contracts that today's tool results break.
	Breaks []string
	Spot   source.Spot
	// MayBeVolatile is set where a program's output differs, which it may do on every run.
	MayBeVolatile bool
	// LeftProvider is set where the run's provider cannot answer the agent, so that recording it again is no remedy.
	LeftProvider bool
}

// Task returns what a case gives a model, in the form that transcripts keep.
func (s *Suite) Task(c *suite.Case, scripted bool) *value.Value {
	if s.HasTests() {
		return value.NewObject("test", c.ID)
	}
	if scripted {
		return s.Redactor.Value(value.NewObject("script", c.Script))
	}
	return s.Redactor.Value(recorded.Task(c))
}

// Meaning returns what the suite gives every request of the run, in the form that contexts keep.
// flags are those of a context.
func (r *Run) Meaning(flags *value.Value) *value.Value {
	model, _ := shadow.Split(r.Name)
	listed := cmp.Or(r.Listed(r.Name), r.Listed(model), &suite.Model{})
	tools := value.NewObject()
	for _, tool := range r.Tools {
		tools.Kids = append(tools.Kids, value.NewObject("description", tool.Description, "parameters", tool.Parameters).Named(tool.Name))
	}
	return value.NewObject(
		"mode", cmp.Or(flags.Get("mode").Str(), listed.Mode, r.Mode), "system", r.System,
		"settings", r.Settings, "params", cmp.Or(listed.Params, value.NewObject()), "tools", tools, "answer", r.AnswerSchema(),
	)
}

// contextCauses remembers each context's causes, since thousands of transcripts share one.
type contextCauses struct{ byContext sync.Map }

func (r *Run) staleContext(context *transcript.Context) []Cause {
	if known, ok := r.contexts.byContext.Load(context); ok {
		return known.([]Cause)
	}
	var causes []Cause
	note := func(what string, before, after *value.Value, spot source.Spot) {
		if !value.Equal(before, after) {
			causes = append(causes, Cause{What: what + " changed", Diff: diff.Values(before, after), Spot: spot})
		}
	}
	then, now := context.Suite, r.Redactor.Value(r.Meaning(context.Flags))
	listed := cmp.Or(r.Listed(r.Name), &suite.Model{Model: context.Model})
	note("the model", value.NewString(context.Model), value.NewString(listed.Model), listed.Spot)
	note("the mode", then.Get("mode"), now.Get("mode"), r.Spots["mode"])
	note("the system prompt", then.Get("system"), now.Get("system"), r.Spots["system"])
	note("the schema of the answer", then.Get("answer"), now.Get("answer"), r.Spots["answer"])
	// Moving a value between --param, the model's params and the settings changes nothing that the model sees.
	overrides := context.Flags.Get("params")
	paramsThen, paramsNow := Overlay(then.Get("params"), overrides), Overlay(now.Get("params"), overrides)
	if !value.Equal(Overlay(then.Get("settings"), paramsThen), Overlay(now.Get("settings"), paramsNow)) {
		note("the settings", then.Get("settings"), now.Get("settings"), r.Spots["settings"])
		note("the model's params", paramsThen, paramsNow, listed.Spot)
	}
	names := slices.Concat(then.Get("tools").Keys(), now.Get("tools").Keys())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, after, tool := then.Get("tools").Get(name), now.Get("tools").Get(name), cmp.Or(r.Tool(name), &contract.Tool{})
		switch {
		case before == nil:
			causes = append(causes, Cause{What: "the tool " + name + " was added", Spot: tool.Spot})
		case after == nil:
			causes = append(causes, Cause{What: "the tool " + name + " was removed", Spot: r.Spots["tools"]})
		default:
			note("the description of "+name, before.Get("description"), after.Get("description"), tool.Spot)
			note("the schema of "+name, before.Get("parameters"), after.Get("parameters"), tool.SchemaSpot())
		}
	}
	r.contexts.byContext.Store(context, slices.Clip(causes))
	return slices.Clip(causes)
}

// Overlay returns an object with another's members set in it.
func Overlay(under, over *value.Value) *value.Value {
	for _, member := range over.Members() {
		under = under.With(member.Key, &member)
	}
	return under
}

// staleTranscript returns the causes that can be seen without running anything.
func (r *Run) staleTranscript(t *transcript.Transcript, c *suite.Case, judged *judge.Verdict) (causes []Cause) {
	switch {
	case t.Origin == transcript.Agent && r.Agent == nil:
		return []Cause{{What: "an agent held this conversation, and the suite no longer has one", Spot: r.Spot}}
	case t.Origin == transcript.Direct && r.Agent != nil:
		return []Cause{{What: "the suite has an agent now, which did not hold this conversation", Spot: r.Spots["agent"]}}
	case t.Origin == transcript.Direct:
		causes = r.staleContext(t.Context())
	}
	longest, last := 0, 0
	for _, replies := range judged.ByUserTurn() {
		longest, last = max(longest, len(replies)), len(replies)
	}
	if limit := r.TurnLimit(); t.Origin != transcript.Scripted && (longest > limit || t.CutShort && last < limit) {
		what := fmt.Sprintf("max_turns is now %d, which would end the conversation elsewhere", limit)
		causes = append(causes, Cause{What: what, Spot: r.Spots["max_turns"]})
	}
	if len(t.Task.Kids) == 1 && t.Task.Kids[0].Text == c.Prompt && c.Earlier == nil && c.Parts == nil && c.Later == nil && t.Origin != transcript.Scripted {
		return causes // the usual case, without building the task
	}
	now := r.Task(c, t.Origin == transcript.Scripted)
	for _, part := range [][2]string{{"prompt", "the prompt"}, {"parts", "the prompt's parts"}, {"turns", "the later turns"}, {"earlier", "the earlier messages"}, {"script", "the script"}} {
		if before, after := t.Task.Get(part[0]), now.Get(part[0]); !value.Equal(before, after) {
			causes = append(causes, Cause{What: part[1] + " changed", Diff: diff.Values(before, after), Spot: c.Spot})
		}
	}
	return causes
}

// Key is the same for causes that read the same.
func (c Cause) Key() string { return strings.Join(append([]string{c.What}, c.Diff...), "\n") }

// Comparable returns a stored result without its timing and what is volatile in its payload.
func Comparable(result *value.Value, exempt volatile.Set) *value.Value {
	return result.Without("elapsed_ms").With("payload", exempt.Mask(result.Get("payload")))
}
