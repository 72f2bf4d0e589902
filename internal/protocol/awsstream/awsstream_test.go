package awsstream_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func encoded(path string, status int, text string) (string, http.Header) {
	body := io.NopCloser(iotest.OneByteReader(strings.NewReader(text)))
	response := &http.Response{StatusCode: status, Header: http.Header{}, Body: body}
	awsstream.Encode(path, response)
	binary, _ := io.ReadAll(response.Body)
	return string(binary), response.Header
}

var paths = []string{"/model/m/converse-stream", "/model/claude/invoke-with-response-stream"}

func TestAStreamComesBackAsItWasAndNoCutOneIsWhole(t *testing.T) {
	answer := wire.Answer{Text: "Tromsø", Calls: []conversation.Call{{ID: "a", Tool: "pay", Raw: `{"n": 1.0}`}}}
	for _, path := range paths {
		codec := protocol.ByPath(path)
		_, text := codec.Render(answer).Body(true)
		binary, header := encoded(path, 200, text)
		if back, err := awsstream.Text(binary); back != text || err != nil || header.Get("Content-Type") != awsstream.BinaryType {
			t.Errorf("%s: got %v\n%s\nwant\n%s", path, err, back, text)
		}
		for size := range strings.LastIndex(binary, "tool_use") {
			if back, err := awsstream.Text(binary[:size]); err == nil && codec.Decode(200, back).Error == "" {
				t.Fatalf("%s: the first %d bytes pass for a reply", path, size)
			}
		}
		if _, err := awsstream.Text(strings.Replace(binary, "event", "evenT", 1)); err == nil {
			t.Errorf("%s: a changed byte passes", path)
		}
	}
}

func TestAnErrorKeepsItsKindAndWords(t *testing.T) {
	for _, path := range paths {
		failure := protocol.ByName("bedrock-converse").Failure(429, "slow down")
		binary, _ := encoded(path, 200, failure.Frames[0])
		back, _ := awsstream.Text(binary)
		if !strings.Contains(binary, "throttlingException") || protocol.ByPath(path).Decode(200, back).Error != "slow down" {
			t.Errorf("%s: got %q", path, binary)
		}
		body, header := encoded(path, 403, `{"error":{"message":"no"}}`)
		if header.Get("X-Amzn-Errortype") != "AccessDeniedException" || !strings.HasSuffix(body, `,"message":"no"}`) {
			t.Errorf("%s: got %v %s", path, header, body)
		}
	}
}
