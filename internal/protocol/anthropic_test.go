package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestAnthropicIsNeverSentAnEmptyError(t *testing.T) {
	reply := anthropic.Codec{}.Decode(200, `{"type": "message", "content": [{"type": "tool_use", "id": "a", "name": "weather", "input": {}}]}`)
	for _, text := range []string{"", " \n"} {
		result := anthropic.Codec{}.Continue(reply, []wire.Outcome{{Text: text, IsError: true}})[1].Get("content").At(0)
		if strings.TrimSpace(result.Get("content").Str()) == "" || !result.Get("is_error").True() {
			t.Error(result.JSON())
		}
	}
}

func TestAnthropicsDefaultCapLeavesRoomToReason(t *testing.T) {
	if got := (anthropic.Codec{}).Envelope(wire.Setup{Style: wire.Tools}).Get("max_tokens").IntOr(0); got != 16000 {
		t.Errorf("max_tokens is %d", got)
	}
}
