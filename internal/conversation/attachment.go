package conversation

import "github.com/callpact/callpact/internal/base/value"

// Attachments is the member of a payload that lists what an MCP result holds besides text and data.
const Attachments = "_attachments"

// unnamed is the member for a payload that is no object, once it has attachments beside it.
const unnamed = "_value"

// Attach returns a payload with attachments. An object keeps its fields where its contract finds them.
func Attach(payload *value.Value, attachments []*value.Value) *value.Value {
	if len(attachments) == 0 {
		return payload
	}
	if !payload.Is(value.Object) {
		payload = value.NewObject(unnamed, payload)
	}
	return payload.With(Attachments, value.NewArray(attachments...))
}

// Detach is the reverse of Attach. It gives what a tool's output schema describes.
func Detach(payload *value.Value) *value.Value {
	if payload.Get(Attachments) == nil {
		return payload
	}
	if bare := payload.Get(unnamed); bare != nil && len(payload.Kids) == 2 {
		return bare
	}
	return payload.Without(Attachments)
}
