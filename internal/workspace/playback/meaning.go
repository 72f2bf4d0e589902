package playback

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Task returns what a case gives a model, in the form that transcripts keep.
func (s *Suite) Task(c *suite.Case, scripted bool) *value.Value {
	task := recorded.Task(c)
	switch {
	case s.HasTests():
		return value.NewObject("test", c.ID, "faults", s.Redactor.Value(c.Faults))
	case scripted && s.Agent == nil:
		task = value.NewObject("script", c.Script, "faults", c.Faults)
	case scripted:
		task = task.With("script", c.Script)
	}
	return s.Redactor.Value(task)
}

// Meaning returns what the suite gives every request of the run, in the form that contexts keep.
// flags are those of a context.
func (r *Run) Meaning(flags *value.Value) *value.Value {
	model, _ := shadow.Split(r.Name)
	listed := cmp.Or(r.Listed(r.Name), r.Listed(model), &suite.Model{})
	tools := value.NewObject()
	for _, tool := range r.Tools {
		offer := value.NewObject("description", tool.Description, "parameters", tool.Parameters)
		tools.Kids = append(tools.Kids, offer.Named(tool.Name))
	}
	return value.NewObject(
		"mode", cmp.Or(flags.Get("mode").Str(), listed.Mode, r.Mode),
		"system", r.System,
		"settings", r.Settings,
		"params", cmp.Or(listed.Params, value.NewObject()),
		"tools", tools,
		"answer", r.AnswerSchema(),
	)
}

// Overlay returns an object with another's members set in it.
func Overlay(under, over *value.Value) *value.Value {
	for _, member := range over.Members() {
		under = under.With(member.Key, &member)
	}
	return under
}

// Comparable returns a stored result without its timing and what is volatile in its payload.
func Comparable(result *value.Value, exempt volatile.Set) *value.Value {
	return result.Without("elapsed_ms").With("payload", exempt.Mask(result.Get("payload")))
}
