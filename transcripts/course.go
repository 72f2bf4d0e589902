package transcripts

import (
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
)

// course has a fingerprint of a conversation as it stood before its first event, and after each.
// So one that has grown has the earlier one's last among its own.
type course []string

func (c course) whole() string { return c[len(c)-1] }

func courseOf(talk *conversation.Conversation) course {
	numbers := redact.Renumbering{}
	c := course{value.Hash(numbers.Text(talk.ID.JSON()))}
	var offered []conversation.Tool
	for _, e := range talk.Events {
		told := transcript.EventValue(e).With("history", value.NewBool(e.History))
		for i, call := range e.Calls {
			if call.Arguments == nil {
				told = told.With("unparsed "+strconv.Itoa(i), value.NewString(call.Raw))
			}
		}
		if e.Reply != nil && e.Reply.Error != "" {
			told = told.With("error", value.NewString(e.Reply.Error))
		}
		if e.Reply != nil && !slices.EqualFunc(offered, e.Reply.Offered, sameTool) {
			offered = e.Reply.Offered
			told = told.With("tools", value.Map(offered, func(tool conversation.Tool) *value.Value {
				return value.NewObject("name", tool.Name, "parameters", tool.Parameters)
			}))
		}
		c = append(c, value.Hash(c.whole()+numbers.Text(told.JSON())))
	}
	return c
}

func sameTool(a, b conversation.Tool) bool {
	return a.Name == b.Name && (a.Parameters == b.Parameters || value.Equal(a.Parameters, b.Parameters))
}
