package transcript

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
)

// asked is what a request asks of a reply's text.
type asked struct {
	request *value.Value
	format  *conversation.Tool
	isJSON  bool
}

func askedIn(request *value.Value) *asked {
	format, isJSON := protocol.AskedFormat(request)
	return &asked{request, format, isJSON}
}

// AskedFormat is protocol.AskedFormat for the context's request.
func (c *Context) AskedFormat() (format *conversation.Tool, isJSON bool) {
	if c.asked == nil || c.asked.request != c.Request {
		return protocol.AskedFormat(c.Request)
	}
	return c.asked.format, c.asked.isJSON
}
