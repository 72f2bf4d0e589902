package golden

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// recording is a transcript with its conversation.
type recording struct {
	*transcript.Transcript
	talk *conversation.Conversation
}

// questions compares what a model was asked in two recordings of a case. It reads both from the recordings, and not
// from the suite, which an agent's prompts are not in, and which may have been edited again.
type questions struct {
	run   *playback.Run
	of    *suite.Case
	edits []playback.Cause
	// answeredOtherwise is set if the model was asked in both, and its replies differ.
	answeredOtherwise bool
}

func (q *questions) add(edit playback.Cause) {
	if !slices.ContainsFunc(q.edits, func(known playback.Cause) bool { return known.Key() == edit.Key() }) {
		q.edits = append(q.edits, edit)
	}
}

// note redacts both sides, since the base may be older than a pattern.
func (q *questions) note(subject string, then, now *value.Value, spot source.Spot) {
	then, now = q.run.Redactor.Value(then), q.run.Redactor.Value(now)
	if !value.Equal(then, now) {
		q.add(playback.Cause{What: subject + " changed", Diff: diff.Values(then, now), Spot: spot})
	}
}

func (q *questions) compare(then, now recording) {
	old, fresh := then.Context(), now.Context()
	if then.Origin != now.Origin {
		q.note("the origin of the recording", value.NewString(then.Origin), value.NewString(now.Origin), q.run.Spot)
		return
	}
	q.note(
		"the model",
		value.NewString(old.Model),
		value.NewString(fresh.Model),
		cmp.Or(q.run.Listed(q.run.Name), &suite.Model{}).Spot,
	)
	fromSuite := now.Origin == transcript.Direct || now.Origin == transcript.Scripted
	if fromSuite {
		q.suiteParts(old.Suite, fresh.Suite)
		for _, part := range []struct{ key, subject string }{
			{"earlier", "the earlier messages"}, {"prompt", "the prompt"}, {"parts", "the prompt's parts"}, {"turns", "the later turns"}, {"script", "the script"},
		} {
			q.note(part.subject, then.Task.Get(part.key), now.Task.Get(part.key), q.of.Spot)
		}
	}
	if old.Protocol == fresh.Protocol {
		q.note("the settings", q.settings(old), q.settings(fresh), q.run.Spots["settings"])
	}
	before, after := roundsOf(then.talk), roundsOf(now.talk)
	// Once the replies part, the messages and results that follow differ for that reason.
	for i := range min(len(before), len(after)) {
		if !fromSuite {
			q.messages(i+1, before[i], after[i])
		}
		if q.results(before[i], after[i]); before[i].answer != after[i].answer {
			q.answeredOtherwise = before[i].answer != "" && after[i].answer != ""
			break
		}
	}
	if !fromSuite { // a later stage of an agent may have tools of its own
		q.keptTools(offeredIn(before), offeredIn(after))
	}
	systemThen, _ := conversation.Prompt(then.talk.Events)
	systemNow, _ := conversation.Prompt(now.talk.Events)
	wasAsked := now.Origin == transcript.Direct || now.Origin == transcript.Agent
	q.answeredOtherwise = q.answeredOtherwise && wasAsked && old.Protocol == fresh.Protocol && systemThen == systemNow
}

func (q *questions) suiteParts(then, now *value.Value) {
	for _, part := range []struct{ key, subject string }{{"mode", "the mode"}, {"system", "the system prompt"}, {"answer", "the schema of the answer"}} {
		q.note(part.subject, then.Get(part.key), now.Get(part.key), q.run.Spots[part.key])
	}
	q.tools(recorded.Tools(then.Get("tools")), recorded.Tools(now.Get("tools")))
}

// settings returns what a request holds beside its model, messages and tools.
func (q *questions) settings(c *transcript.Context) *value.Value {
	switch {
	case c.Suite != nil:
		all := value.NewObject()
		for _, layer := range []*value.Value{c.Suite.Get("settings"), c.Suite.Get("params"), c.Flags.Get("params")} {
			all = playback.Overlay(all, layer)
		}
		return all
	case c.Request == nil:
		return nil
	}
	traits := c.Codec().Traits()
	rest := redact.Request(c.Request).Without("model", traits.ToolsKey, c.Codec().ItemsKey())
	rest = rest.Without(traits.InstructionKeys...)
	return q.run.Volatile.Mask(protocol.Bare(rest))
}

func toolIndex(list []conversation.Tool, name string) int {
	return slices.IndexFunc(list, func(tool conversation.Tool) bool { return tool.Name == name })
}

// declared returns a tool's entry, for its place. An agent's tools are in its code.
func (q *questions) declared(name string) *contract.Tool {
	if tool := q.run.For(q.of).Tool(name); tool != nil && q.run.Agent == nil {
		return tool
	}
	return &contract.Tool{}
}

func (q *questions) tools(then, now []conversation.Tool) {
	q.keptTools(then, now)
	for _, tool := range slices.Concat(then, now) {
		if toolIndex(then, tool.Name) < 0 {
			q.add(playback.Cause{What: "the tool " + tool.Name + " was added", Spot: q.declared(tool.Name).Spot})
		} else if toolIndex(now, tool.Name) < 0 {
			q.add(playback.Cause{What: "the tool " + tool.Name + " was removed"})
		}
	}
}

// keptTools compares those that both lists have.
func (q *questions) keptTools(then, now []conversation.Tool) {
	// A volatile field's value may change, but not its place in a schema.
	exempt := q.run.Volatile.Patterns()
	for _, tool := range now {
		if at := toolIndex(then, tool.Name); at >= 0 {
			entry := q.declared(tool.Name)
			q.note(
				"the description of "+tool.Name,
				exempt.Mask(value.NewString(then[at].Description)),
				exempt.Mask(value.NewString(tool.Description)),
				entry.Spot,
			)
			q.note(
				"the schema of "+tool.Name,
				exempt.Mask(bareSchema(then[at])),
				exempt.Mask(bareSchema(tool)),
				entry.SchemaSpot(),
			)
		}
	}
}

// offeredIn returns each tool as it was first offered.
func offeredIn(rounds []round) (tools []conversation.Tool) {
	for _, s := range rounds {
		for _, tool := range s.offered {
			if toolIndex(tools, tool.Name) < 0 {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

func bareSchema(tool conversation.Tool) *value.Value {
	return protocol.Bare(value.NewObject("parameters", tool.Parameters)).Get("parameters")
}

// round is what came before one reply, with that reply. The last has only what followed the end.
type round struct {
	said    map[conversation.Kind]string
	results []conversation.Event
	offered []conversation.Tool
	answer  string
}

func roundsOf(talk *conversation.Conversation) []round {
	rounds := []round{{said: map[conversation.Kind]string{}}}
	tools := []string{""}
	for _, e := range talk.Events {
		s, written := &rounds[len(rounds)-1], ""
		for _, call := range e.Calls {
			tools = append(tools, call.Tool)
			written = written + call.Tool + " " + cmp.Or(call.Arguments, value.NewString(call.Raw)).Canonical()
		}
		switch {
		case e.Kind == conversation.ToolResult && e.Call > 0 && e.Call < len(tools):
			e.Tool = tools[e.Call]
			s.results = append(s.results, e)
			slices.SortStableFunc(s.results, func(a, b conversation.Event) int { return a.Call - b.Call })
		case e.Kind == conversation.Assistant && !e.History:
			s.answer = cmp.Or(written, "prose "+e.Text)
			s.offered = cmp.Or(e.Reply, &conversation.Reply{}).Offered
			rounds = append(rounds, round{said: map[conversation.Kind]string{}})
		case s.said[e.Kind] == "":
			s.said[e.Kind] = e.Text + written
		default:
			s.said[e.Kind] += "\n" + e.Text + written
		}
	}
	return rounds
}

// messages compares what a program sent before a turn.
func (q *questions) messages(turn int, then, now round) {
	if then.answer == "" || now.answer == "" {
		return
	}
	subjects := []string{
		conversation.System:    "the system prompt",
		conversation.User:      "the prompt",
		conversation.Assistant: "the earlier messages",
	}
	if turn > 1 {
		subjects[conversation.User] = fmt.Sprintf("the user's message before turn %d", turn)
	}
	for kind, subject := range subjects {
		text := func(s round) *value.Value {
			return q.run.Volatile.Mask(value.NewString(s.said[conversation.Kind(kind)]))
		}
		q.note(subject, text(then), text(now), source.Spot{})
	}
	q.tools(then.offered, now.offered)
}

func (q *questions) results(then, now round) {
	for i := range min(len(then.results), len(now.results)) {
		if then.results[i].Call != now.results[i].Call {
			return
		}
		name := now.results[i].Tool
		tool := cmp.Or(q.run.Tool(name), &contract.Tool{})
		seen := func(e conversation.Event) *value.Value {
			return playback.Comparable(
				cmp.Or(e.Result, conversation.ResultOfText(e.Text, e.IsError)).Value(),
				q.run.Volatile.And(tool.Volatile),
			)
		}
		before, after := seen(then.results[i]), seen(now.results[i])
		if value.Equal(before.Without("payload"), after.Without("payload")) {
			before, after = before.Get("payload"), after.Get("payload")
		}
		q.note("the result of "+name, before, after, tool.Entry)
	}
}
