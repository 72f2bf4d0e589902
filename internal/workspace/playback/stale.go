package playback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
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
	// LeftProvider is set where the run's provider cannot answer the agent, so recording it again is no remedy.
	LeftProvider bool
}

// Exposed is the What of the one Cause that needs no new recording.
const Exposed = "the recording holds text that `redact` matches, which `record` takes out without asking a model"

// NeedsRecording reports whether only asking the model again removes the cause.
func (c Cause) NeedsRecording() bool { return c.What != Exposed }

// Key is the same for causes that read the same.
func (c Cause) Key() string { return strings.Join(append([]string{c.What}, c.Diff...), "\n") }

// changed returns a cause if the two differ, and otherwise none.
func changed(what string, then, now *value.Value, spot source.Spot) []Cause {
	if value.Equal(then, now) {
		return nil
	}
	return []Cause{{What: what + " changed", Diff: diff.Values(then, now), Spot: spot}}
}

// staleTranscript returns the causes that can be seen without running anything.
func (r *Run) staleTranscript(t *transcript.Transcript, c *suite.Case, verdict *judge.Verdict) (causes []Cause) {
	switch {
	case t.Origin == transcript.Agent && r.Agent == nil:
		return []Cause{{What: "an agent held this conversation, and the suite no longer has one", Spot: r.Spot}}
	case t.Origin != transcript.Agent && r.Agent != nil:
		const what = "the suite has an agent now, which did not hold this conversation"
		return []Cause{{What: what, Spot: r.Spots["agent"]}}
	case t.Origin == transcript.Direct:
		causes = r.staleContext(t.Context())
	}
	causes = append(causes, r.staleTurnLimit(t, verdict)...)
	return append(causes, r.staleTask(t, c)...)
}

// staleContext compares what all requests of a recording were given with what they would be given today.
func (r *Run) staleContext(context *transcript.Context) []Cause {
	if known, ok := r.contextCauses.Load(context); ok {
		return known.([]Cause)
	}
	then := context.Suite
	now := r.Redactor.Value(r.Meaning(context.Flags))
	listed := cmp.Or(r.Listed(r.Name), &suite.Model{Model: context.Model})
	causes := slices.Clip(slices.Concat(
		changed("the model", value.NewString(context.Model), value.NewString(listed.Model), listed.Spot),
		changed("the mode", then.Get("mode"), now.Get("mode"), r.Spots["mode"]),
		changed("the system prompt", then.Get("system"), now.Get("system"), r.Spots["system"]),
		changed("the schema of the answer", then.Get("answer"), now.Get("answer"), r.Spots["answer"]),
		r.staleSettings(context, now, listed),
		r.staleTools(then.Get("tools"), now.Get("tools")),
	))
	r.contextCauses.Store(context, causes)
	return causes
}

func (r *Run) staleSettings(context *transcript.Context, now *value.Value, listed *suite.Model) []Cause {
	then := context.Suite
	paramsThen := Overlay(then.Get("params"), context.Flags.Get("params"))
	paramsNow := Overlay(now.Get("params"), context.Flags.Get("params"))
	// Moving a value between --param, the model's params and the settings changes nothing that the model sees.
	if value.Equal(Overlay(then.Get("settings"), paramsThen), Overlay(now.Get("settings"), paramsNow)) {
		return nil
	}
	return slices.Concat(
		changed("the settings", then.Get("settings"), now.Get("settings"), r.Spots["settings"]),
		changed("the model's params", paramsThen, paramsNow, listed.Spot),
	)
}

func (r *Run) staleTools(then, now *value.Value) (causes []Cause) {
	names := slices.Concat(then.Keys(), now.Keys())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		causes = append(causes, r.staleTool(name, then.Get(name), now.Get(name))...)
	}
	return causes
}

func (r *Run) staleTool(name string, then, now *value.Value) []Cause {
	tool := cmp.Or(r.Tool(name), &contract.Tool{})
	switch {
	case then == nil:
		return []Cause{{What: "the tool " + name + " was added", Spot: tool.Spot}}
	case now == nil:
		return []Cause{{What: "the tool " + name + " was removed", Spot: r.Spots["tools"]}}
	}
	return slices.Concat(
		changed("the description of "+name, then.Get("description"), now.Get("description"), tool.Spot),
		changed("the schema of "+name, then.Get("parameters"), now.Get("parameters"), tool.SchemaSpot()),
	)
}

func (r *Run) staleTurnLimit(t *transcript.Transcript, verdict *judge.Verdict) []Cause {
	var longest, last int
	for _, replies := range verdict.ByUserTurn() {
		last = len(replies)
		longest = max(longest, last)
	}
	limit := r.TurnLimit()
	endsElsewhere := longest > limit || t.CutShort && last < limit
	if t.Origin == transcript.Scripted || !endsElsewhere {
		return nil
	}
	what := fmt.Sprintf("max_turns is now %d, which would end the conversation elsewhere", limit)
	return []Cause{{What: what, Spot: r.Spots["max_turns"]}}
}

// taskParts are the keys of a task, with their names in a cause.
var taskParts = []struct{ key, name string }{
	{"prompt", "the prompt"},
	{"parts", "the prompt's parts"},
	{"turns", "the later turns"},
	{"earlier", "the earlier messages"},
	{"script", "the script"},
	{"faults", "the faults"},
}

// staleTask compares what a case gave the model with what it would give today.
func (r *Run) staleTask(t *transcript.Transcript, c *suite.Case) (causes []Cause) {
	if r.HasTests() && !c.Declared {
		return nil // the test has not said what it asks for today
	}
	scripted := t.Model == suite.ScriptModel
	onlyPrompt := c.Earlier == nil && c.Parts == nil && c.Later == nil && c.Faults == nil && !scripted && !r.HasTests()
	if onlyPrompt && len(t.Task.Kids) == 1 && t.Task.Kids[0].Text == c.Prompt {
		return nil // the usual case, without building the task
	}
	now := r.Task(c, scripted)
	for _, part := range taskParts {
		causes = append(causes, changed(part.name, t.Task.Get(part.key), now.Get(part.key), c.Spot)...)
	}
	return causes
}
