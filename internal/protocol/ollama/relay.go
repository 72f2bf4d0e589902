package ollama

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value { return request.Without("tools") }

func (Codec) Frame(event *value.Value) string { return event.JSON() + "\n" }

func (Codec) NewSplicer() wire.Splicer { return wire.Unchanged{} }
