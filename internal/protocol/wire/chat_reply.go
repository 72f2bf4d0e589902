package wire

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

func (chat) Decode(status int, body string) Reply { return decode(status, body, readChat) }

func readChat(f frames) Reply {
	var reply Reply
	if choices := f.objects[0].Get("choices").Items(); !f.streamed && len(choices) > 0 && choices[0].Get("message").Given() {
		reply = readChatChoices(choices)
	} else {
		reply = readChatStream(f)
	}
	reply.fromOllama = f.objects[0].Get("system_fingerprint").Str() == "fp_ollama"
	for i := range f.objects {
		if usage := cmp.Or(member(&f.objects[i], "usage"), member(f.objects[i].Get("x_groq"), "usage")); usage != nil {
			reply.InputTokens = usage.Get("prompt_tokens").IntOr(reply.InputTokens)
			reply.OutputTokens = usage.Get("completion_tokens").IntOr(reply.OutputTokens)
		}
	}
	return reply
}

// readChatChoices reads the first choice; the others are other samples.
func readChatChoices(choices []value.Value) Reply {
	reply := finishChat(readChatMessage(choices[0].Get("message")), &choices[0])
	if reply.announced && reply.Calls == nil {
		// Some gateways give the text and each call of one answer a choice of their own.
		for i := 1; i < len(choices); i++ {
			reply.Calls = append(reply.Calls, chatCalls(choices[i].Get("message"))...)
		}
	}
	return reply
}

func readChatMessage(message *value.Value) Reply {
	return Reply{Text: chatText(message), Calls: chatCalls(message), turn: listOf(message)}
}

func chatText(message *value.Value) string {
	return cmp.Or(textOf(message, "content"), message.Get("refusal").Str())
}

// callEntries returns a message's or a delta's calls, each in the form of an item of tool_calls.
func callEntries(message *value.Value) []value.Value {
	if entries := listOf(message.Get("tool_calls")); len(entries) > 0 {
		return entries
	}
	return listOf(message.Get("function_call"))
}

// entryParts returns the name and the argument text in an entry, and whether that is free-form.
func entryParts(entry *value.Value) (name, arguments string, freeForm bool) {
	function := entry.Get("function")
	if custom := entry.Get("custom"); custom.Is(value.Object) && function.Get("name").Str() == "" && !function.Get("arguments").Given() {
		return custom.Get("name").Str(), custom.Get("input").Str(), true
	}
	if !function.Is(value.Object) {
		function = entry
	}
	return function.Get("name").Str(), argumentsIn(function, "arguments"), false
}

func chatCalls(message *value.Value) (calls []conversation.Call) {
	entries := callEntries(message)
	for i := range entries {
		// Servers that have no null fill the place with an empty call.
		if name, arguments, freeForm := entryParts(&entries[i]); name != "" || arguments != "" {
			calls = append(calls, chatCall(&entries[i], entries[i].Get("id").Str(), name, arguments, freeForm))
		}
	}
	return calls
}

func chatCall(source *value.Value, id, name, arguments string, freeForm bool) conversation.Call {
	read := nativeCall
	if freeForm {
		read = freeFormCall
	}
	call := read(id, name, arguments)
	call.Source = source
	return call
}

// finishChat adds what the choice that ends an answer says about it.
func finishChat(reply Reply, choice *value.Value) Reply {
	if failure := errorIn(choice); failure != nil {
		return failed(failure)
	}
	reason := strings.ToLower(choice.Get("finish_reason").Str())
	reply.end(reason, conversation.Complete)
	if native := choice.Get("native_finish_reason").Str(); reply.Ending.Trouble() == "" && endingOf(native, "").Trouble() != "" {
		reply.end(native, "")
	}
	if reply.endsInCall = endsInOpenCall(reply.Calls); len(reply.Calls) > 0 {
		return reply
	}
	switch native := cmp.Or(choice.Get("native_finish_reason").Str(), reason); {
	case mentions(native, badCallReports):
		reply.Calls = reportedCall(native, "")
	case reason == "error":
		return Reply{Error: "the server ended the answer with the finish reason " + value.Quote(native)}
	}
	reply.announced = reason == "tool_calls" || reason == "function_call" || reason == "tool_call" || reason == "tool_use"
	return reply
}

func readChatStream(f frames) Reply {
	var reply Reply
	var text fragments
	var calls callAssembler
	var whole, last *value.Value
	choices := streamChoices(f.objects)
	for _, choice := range choices {
		if failure := errorIn(choice); failure != nil {
			return failed(failure)
		}
		if delta := choice.Get("delta"); delta.Is(value.Object) {
			reply.turn = append(reply.turn, *delta)
			text.add(chatText(delta))
			entries := callEntries(delta)
			for i := range entries {
				calls.add(&entries[i])
			}
		}
		whole = cmp.Or(member(choice, "message"), whole)
		if finishes(choice) && (last == nil || choice.Get("finish_reason").Str() != "stop") {
			last = choice
		}
	}
	switch {
	case choices == nil && (f.done || !f.streamed):
		return foreign(chat{}, f)
	case last == nil && !f.done:
		return cutOff()
	}
	reply.Text, reply.Calls = text.String(), calls.calls()
	// Some servers stream the finished message, instead of its deltas or after them.
	if sent := readChatMessage(whole); reply.Calls == nil && (sent.Calls != nil || reply.Text == "" && sent.Text != "") {
		sent.Text = cmp.Or(sent.Text, reply.Text)
		reply = sent
	}
	return finishChat(reply, last)
}

func finishes(choice *value.Value) bool { return choice.Get("finish_reason").Str() != "" }

// streamChoices returns the pieces of the first answer. If the lowest index never finishes, the
// indexes do not tell answers apart, and all pieces are of one.
func streamChoices(chunks []value.Value) []*value.Value {
	var all, first []*value.Value
	lowest, finished := 0, false
	for i := range chunks {
		choices := chunks[i].Get("choices").Items()
		for j := range choices {
			index := choices[j].Get("index").IntOr(0)
			if all == nil || index < lowest {
				lowest, first, finished = index, nil, false
			}
			if all = append(all, &choices[j]); index == lowest {
				first, finished = append(first, &choices[j]), finished || finishes(&choices[j])
			}
		}
	}
	if finished {
		return first
	}
	return all
}
