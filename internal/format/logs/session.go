package logs

import (
	"cmp"
	"regexp"

	"github.com/callpact/callpact/internal/base/value"
)

// sessionKeys name a conversation in a line, in a message or in metadata.
var sessionKeys = []string{
	"conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId", "chat_id", "chatId",
}

// sessionOf returns the id that a record gives its conversation, or "".
func sessionOf(record *value.Value) string {
	if id := member(record, sessionKeys...); id != nil {
		return written(id)
	}
	return written(member(record.Get("metadata"), sessionKeys...))
}

// serverConversation returns the id under which a provider keeps a request's history, or "".
func serverConversation(request *value.Value) string {
	kept := request.Get("conversation")
	return cmp.Or(kept.Str(), kept.Get("id").Str())
}

func sessionOfSpan(a *attribute) string {
	return a.text(
		"gen_ai.conversation.id", "session.id", "langfuse.session.id", "gcp.vertex.agent.session_id",
		"traceloop.association.properties.session_id", "traceloop.association.properties.thread_id",
		"ai.telemetry.metadata.sessionId", "metadata.thread_id", "thread_id",
	)
}

// sessionOfLine also looks in a line's request, and at the first of a bare list of messages.
func sessionOfLine(record *value.Value) string {
	if record.Is(value.Array) {
		return sessionOf(record.At(0))
	}
	sent := requestIn(record)
	return cmp.Or(sessionOf(record), sessionOf(sent), serverConversation(sent))
}

// sessionOfWrapper returns the session of all the records in a Langfuse trace, or of a resource's spans.
func sessionOfWrapper(v *value.Value) string {
	if v.Get("observations") != nil {
		return cmp.Or(sessionOf(v), sessionOf(v.Get("trace")))
	}
	if attributes := v.Get("resource").Get("attributes"); attributes != nil {
		return sessionOfSpan(attributesOf(attributes))
	}
	return ""
}

var responseID = regexp.MustCompile(`^(chatcmpl-|resp_|msg_|gen-)`)

// conversationID returns a line's own id, unless that is only its response's.
func conversationID(record *value.Value) *value.Value {
	id := idOf(record)
	response := responseIn(record)
	if id != nil && response != nil && (value.Equal(id, response.Get("id")) || responseID.MatchString(id.Str())) {
		return record.Get("custom_id")
	}
	return id
}
