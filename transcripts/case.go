package transcripts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// cutTo leaves one reply to be judged. A turn of 0 leaves all.
func (c *imported) cutTo(turn int) error {
	if turn == 0 {
		return nil
	}
	talk, err := recorded.Conversation(c.Transcript, nil)
	if err != nil {
		return err
	}
	if turn > talk.Turns() {
		message := fmt.Sprintf("this conversation has no turn %d; give --turn 1 to %d", turn, talk.Turns())
		return &source.Error{Place: c.place, Message: message}
	}
	if talk.Turns() > 1 {
		c.OnlyTurn = turn
	}
	return nil
}

func (im *importer) hasAgent() bool { return im.into != nil && im.into.Agent != nil }

// taskOf returns all that the user said, as a transcript keeps it. Messages with no reply between them are one turn.
func (im *importer) taskOf(talk *conversation.Conversation) *value.Value {
	var turns []suite.Message
	answered := true
	for _, e := range talk.Events {
		switch {
		case e.Kind == conversation.Assistant:
			answered = true
		case e.Kind != conversation.User || e.IsRelayed() || strings.TrimSpace(e.Text) == "":
		case answered:
			turns = append(turns, suite.Message{Role: "user", Content: e.Text})
			answered = false
		default:
			turns[len(turns)-1].Content += "\n\n" + e.Text
		}
	}
	if len(turns) == 0 {
		return recorded.Task(&suite.Case{})
	}
	for i := 0; i < len(turns) && len(turns) > 1; i++ {
		turns[i].Content = strings.TrimRight(turns[i].Content, "\r\n")
		if im.hasAgent() { // which gets each turn as one line
			turns[i].Content = strings.Join(strings.Fields(turns[i].Content), " ")
		}
	}
	return recorded.Task(&suite.Case{Prompt: turns[0].Content, Later: turns[1:]})
}

// asksOf returns the `prompt` or the `turns` of a task's case.
func asksOf(task *value.Value) *value.Value {
	turns := []string{suite.Literal(task.Get("prompt").Str())}
	for _, turn := range task.Get("turns").Items() {
		turns = append(turns, suite.Literal(turn.Get("content").Str()))
	}
	if len(turns) == 1 {
		return value.NewObject("prompt", turns[0])
	}
	return value.NewObject("turns", turns)
}

// longestRun returns the most replies to one of the user's turns, or 0 if the user spoke only once.
func longestRun(talk *conversation.Conversation) (longest int) {
	run, turns := 0, 0
	for _, e := range talk.Events {
		if e.Kind == conversation.User {
			run = 0
			turns++
		} else if e.Kind == conversation.Assistant {
			run++
			longest = max(longest, run)
		}
	}
	if turns < 2 {
		return 0
	}
	return longest
}

// stepOf returns the members of a case that asks for the last reply alone, with all that the model was shown for it.
func (im *importer) stepOf(talk *conversation.Conversation) *value.Value {
	step := slices.IndexFunc(talk.Events, func(e conversation.Event) bool {
		return e.Kind == conversation.Assistant && !e.History
	})
	system, _ := conversation.Prompt(talk.Events[:step])
	if im.into == nil || im.into.System == system {
		system = ""
	}
	asks := value.NewObject(
		"system", value.UnlessZero(suite.Literal(system)),
		"max_turns", 1,
		"tools", im.offerOf(talk.Events[step].Reply),
	)
	messages := messagesOf(talk.Events[:step])
	if len(messages) == 0 ||
		messages[len(messages)-1].Get("role").Str() != "user" && messages[len(messages)-1].Get("calls") == nil {
		asks = asks.With("prompt", value.NewString("(go on)")) // servers want the user or a tool to end
	}
	return asks.With("messages", value.NewArray(messages...))
}

func messagesOf(events []conversation.Event) (messages []*value.Value) {
	results := map[int]conversation.Event{}
	for _, e := range events {
		if e.Kind == conversation.ToolResult {
			results[e.Call] = e
		}
	}
	number := 0
	for _, e := range events {
		var calls []*value.Value
		for _, call := range e.Calls {
			number++
			entry := value.NewObject("tool", cmp.Or(call.Tool, "unknown"), "arguments", call.Arguments)
			if result, answered := results[number]; answered {
				entry = withResult(entry, result)
			}
			calls = append(calls, entry)
		}
		text := value.UnlessZero(suite.Literal(e.Text))
		switch {
		case calls != nil:
			messages = append(messages, value.NewObject("role", "assistant", "content", text, "calls", calls))
		case text == nil:
		case e.Kind == conversation.Assistant:
			messages = append(messages, value.NewObject("role", "assistant", "content", text))
		case e.Kind == conversation.User:
			messages = append(messages, value.NewObject("role", "user", "content", text))
		}
	}
	return messages
}

func withResult(call *value.Value, e conversation.Event) *value.Value {
	said, failed := value.NewString(e.Text), e.IsError
	if e.Result != nil {
		said, failed = cmp.Or(e.Result.Payload, value.NewString(e.Result.Error)), !e.Result.Succeeded()
	}
	return call.With("result", said).With("failed", value.UnlessZero(failed))
}

// offerOf returns a case's `tools` for a reply, or nil where the suite's own are what it was offered.
func (im *importer) offerOf(reply *conversation.Reply) *value.Value {
	if im.into == nil || reply == nil || len(reply.Offered) == 0 {
		return nil
	}
	allKnown := len(reply.Offered) == len(im.into.Tools)
	tools := value.Map(reply.Offered, func(tool conversation.Tool) *value.Value {
		own := im.into.Tool(tool.Name)
		if own != nil && (own.Parameters != nil || tool.Parameters == nil) {
			return value.NewString(tool.Name)
		}
		allKnown = false
		if _, err := judge.Compile(tool, true); err != nil {
			tool.Parameters = nil
		}
		description := value.UnlessZero(suite.Literal(tool.Description))
		return value.NewObject("name", tool.Name, "description", description, "parameters", tool.Parameters)
	})
	if allKnown {
		return nil
	}
	return tools
}

// line returns the conversation's case.
func (c *imported) line() string {
	return playback.Overlay(value.NewObject("id", c.id), c.asks).With("intent", c.intent).JSON() + "\n"
}

// withGrownTurns returns a list of cases in which each conversation that has grown has its later turns too.
// A case whose turns were edited stays as it is.
func (im *importer) withGrownTurns(list string) string {
	turns := map[string]*value.Value{}
	for _, c := range im.conversations {
		if c.fate == grown {
			turns[c.id] = c.asks.Get("turns")
		}
	}
	var lines strings.Builder
	for line := range strings.Lines(list) {
		entry, _ := value.Parse(line) // a broken line is reported where the suite is read
		had := source.OneOrMore(cmp.Or(entry.Get("turns"), entry.Get("prompt")))
		all := turns[entry.Get("id").Str()]
		isSame := func(a, b value.Value) bool { return strings.TrimSpace(a.Str()) == strings.TrimSpace(b.Str()) }
		if len(had) > 0 && len(had) < len(all.Items()) && slices.EqualFunc(had, all.Kids[:len(had)], isSame) {
			line = entry.Without("prompt").With("turns", all).JSON() + "\n"
		}
		lines.WriteString(line)
	}
	return lines.String()
}
