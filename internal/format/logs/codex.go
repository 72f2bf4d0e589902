package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// codex is the lines of one of Codex's rollout files.
var codex = format{
	claims:  func(list *value.Value) bool { return list.Is(value.Array) && isCodexLine(list.At(0)) },
	isWhole: true,
	read:    readCodexLines,
}

func isCodexLine(line *value.Value) bool {
	return line.Get("payload").Is(value.Object) && line.Get("type").Is(value.String) && line.Get("messages") == nil &&
		(line.Get("timestamp") != nil || ofType("session_meta", "turn_context", "response_item", "event_msg")(line))
}

func codexPiece(line *value.Value) Piece {
	switch kind := line.Get("type").Str(); {
	case kind == "session_meta" || kind == "turn_context":
		return Piece{kind: entry, opens: kind == "session_meta"}
	// The first two repeat what the items say, and the last is the state of the files.
	case kind == "event_msg", kind == "compacted", ofType("ghost_snapshot")(line.Get("payload")),
		kind != "response_item" && wire.Glimpses(line) == nil:
		return Piece{kind: idleSpan}
	}
	return Piece{kind: entry, speaks: true}
}

func readCodexLines(list *value.Value, s *segment) {
	s.kind = asked
	var items []value.Value
	var instructions *value.Value
	for i := range list.Kids {
		switch line, payload := &list.Kids[i], list.Kids[i].Get("payload"); line.Get("type").Str() {
		case "session_meta":
			s.id = cmp.Or(s.id, payload.Get("id"))
			instructions = cmp.Or(instructions, member(payload, "base_instructions", "instructions"))
		case "turn_context":
			s.reply.Model = cmp.Or(modelIn(payload), s.reply.Model)
		case "response_item":
			items = append(items, *payload)
		case "event_msg", "compacted":
		default:
			s.glimpse(line)
		}
	}
	items = slices.DeleteFunc(items, func(item value.Value) bool { return ofType("ghost_snapshot")(&item) })
	s.inputs = s.messages(&value.Value{Kind: value.Array, Kids: items})
	s.instruct(instructions)
}
