package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// claudeCode is the lines of one conversation, from Claude Code's log files or from what it prints as stream-json.
var claudeCode = format{
	claims:  func(list *value.Value) bool { return list.Is(value.Array) && isClaudeLine(list.At(0)) },
	isWhole: true,
	read:    readClaudeLines,
}

// claudeBookkeeping are the kinds of line that repeat a call or have none.
var claudeBookkeeping = strings.Fields(`summary file-history-snapshot queue-operation system progress result
	stream_event attachment last-prompt custom-title ai-title`)

func claudeSession(line *value.Value) string { return member(line, "sessionId", "session_id").Str() }

func isClaudeLine(line *value.Value) bool {
	kind := line.Get("type").Str()
	switch {
	case kind == "" || line.Get("messages") != nil || formOf(line) != nil:
		return false
	case kind == "user" || kind == "assistant":
		return line.Get("message").Is(value.Object)
	case member(line, "leafUuid", "snapshot", "messageId") != nil:
		return true
	}
	return line.Get("sessionId") != nil && kind == strings.ToLower(kind) ||
		claudeSession(line) != "" && (slices.Contains(claudeBookkeeping, kind) || line.Get("uuid") != nil)
}

// spokenIn returns the line that has a message: this one, a sub-agent's that it reports, or one for words that the user
// typed while the agent worked. It is nil if there is none.
func spokenIn(line *value.Value) *value.Value {
	switch queued := line.Get("attachment"); {
	case ofType("user", "assistant")(line):
		return line
	case ofType("progress")(line) && ofType("user", "assistant")(line.Get("data").Get("message")):
		return line.Get("data").Get("message")
	case ofType("queued_command")(queued):
		return line.With("message", value.NewObject("role", "user", "content", queued.Get("prompt")))
	}
	return nil
}

// subAgentOf names the sub-agent that a line is from, or is "".
func subAgentOf(line *value.Value) string {
	id := cmp.Or(member(line, "agentId", "parent_tool_use_id"), line.Get("data").Get("agentId")).Str()
	if id == "" && line.Get("isSidechain").True() {
		return "sidechain"
	}
	return id
}

func claudePiece(line *value.Value) Piece {
	isBookkeeping := slices.Contains(claudeBookkeeping, line.Get("type").Str())
	if spokenIn(line) == nil && (isBookkeeping || wire.Glimpses(line) == nil) {
		return Piece{kind: idleSpan}
	}
	return Piece{kind: entry, session: claudeSession(line), id: subAgentOf(line), speaks: true}
}

func readClaudeLines(list *value.Value, s *segment) {
	s.kind = asked
	subAgent := subAgentOf(list.At(0))
	s.id = value.UnlessZero(strings.Trim(claudeSession(list.At(0))+"/"+subAgent, "/"))
	// A reply has a line for each block, and the results of its first calls may stand between those.
	replies := map[string]int{}
	called := map[string]bool{}
	for i, line := range s.spokenLines(list.Kids) {
		message := line.Get("message")
		message = message.With("role", cmp.Or(message.Get("role"), line.Get("type")))
		for _, e := range s.message(message, i+1) {
			e.Relayed = e.Kind == conversation.User && (subAgent != "" || member(line, "isCompactSummary", "isMeta").True())
			e.Calls = slices.DeleteFunc(e.Calls, func(call conversation.Call) bool { return call.ID != "" && called[call.ID] })
			for _, call := range e.Calls {
				called[call.ID] = true
			}
			id := message.Get("id").Str()
			if at, begun := replies[id]; begun && id != "" && isReply(e) {
				s.inputs[at].Join(e)
				continue
			}
			if model := modelIn(message); isReply(e) {
				replies[id] = len(s.inputs)
				e.Reply = &conversation.Reply{Model: strings.TrimSuffix(model, "<synthetic>")}
			}
			s.inputs = append(s.inputs, e)
		}
	}
}

// spokenLines returns each message's line once, in order. A resumed log and a sub-agent's repeat those of another.
func (s *segment) spokenLines(all []value.Value) (lines []*value.Value) {
	seen := map[string]bool{}
	repeats := false
	for i := range all {
		line := spokenIn(&all[i])
		switch id := line.Get("uuid").Str(); {
		case line == nil:
			s.glimpse(&all[i])
		case id != "" && seen[id]:
			repeats = true
		default:
			seen[id] = true
			lines = append(lines, line)
		}
	}
	if repeats {
		slices.SortStableFunc(lines, func(a, b *value.Value) int {
			return cmp.Compare(instant(a.Get("timestamp")), instant(b.Get("timestamp")))
		})
	}
	return lines
}
