package responses

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// isBuiltInCall reports whether an item asks the client to run one of OpenAI's own tools, such as a shell.
func isBuiltInCall(item *value.Value) bool {
	return wire.BuiltInTools[item.Get("type").Str()] != "" && !wire.RunsOnServer(item)
}

// builtInCall has the action or the operation as its arguments.
func builtInCall(item *value.Value) conversation.Call {
	arguments := wire.Member(item, "action", "operation")
	switch {
	case arguments != nil:
	case strings.HasPrefix(item.Get("type").Str(), "video_"):
		arguments = item.Without("type", "id", "call_id", "execution", "status")
	default:
		arguments = value.NewObject("actions", item.Get("actions"))
	}
	call := wire.NewCall(wire.BuiltInTools[item.Get("type").Str()], arguments)
	call.ID = item.Get("call_id").Str()
	call.Source = item
	return call
}

// builtInOffer returns the name of the tool that an entry of `tools` asks the client to run, or "".
func builtInOffer(entry *value.Value) string {
	if wire.RunsOnServer(entry) {
		return ""
	}
	if strings.HasPrefix(entry.Get("type").Str(), "video") {
		return "video"
	}
	return wire.BuiltInTools[strings.TrimSuffix(entry.Get("type").Str(), "_use_preview")+"_call"]
}

func isBuiltInOutput(item *value.Value) bool {
	kind, isOutput := strings.CutSuffix(item.Get("type").Str(), "_output")
	return isOutput && wire.BuiltInTools[kind] != "" && !wire.RunsOnServer(item)
}

func builtInResult(item *value.Value) conversation.Event {
	isBad := func(command value.Value) bool {
		outcome := command.Get("outcome")
		return outcome.Get("type").Str() == "timeout" || outcome.Get("exit_code").IntOr(0) != 0
	}
	failed := item.Get("status").Str() == "failed" || slices.ContainsFunc(item.Get("output").Items(), isBad)
	return wire.ToolResult(wire.Member(item, "call_id", "id").Str(), "", wire.ResultText(item, "output"), failed)
}
