package cassette

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func sharedFile(t *testing.T, name string) string {
	text, err := os.ReadFile(testkit.SharedData(t, "cassettes", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFindsTheCallsInRealCassettes(t *testing.T) {
	for _, file := range value.MustParse(sharedFile(t, "expected.json")).Members() {
		exchanges, ok, err := Read(file.Key, sharedFile(t, file.Key))
		if !ok || err != nil || len(exchanges) != len(file.Get("exchanges").Items()) {
			t.Errorf("%s: got %d exchanges, %v, %v", file.Key, len(exchanges), ok, err)
			continue
		}
		for i, got := range exchanges {
			want, codec := file.Get("exchanges").At(i), got.Codec
			reply := codec.Decode(got.Status, got.Body)
			sameCalls := slices.EqualFunc(reply.Calls, want.Get("calls").Items(), func(call conversation.Call, want value.Value) bool {
				offered := slices.ContainsFunc(codec.Offered(got.Request), func(tool conversation.Tool) bool { return tool.Name == call.Tool })
				return offered && call.Tool == want.Get("name").Str() && value.Equal(call.Arguments, want.Get("arguments"))
			})
			if !sameCalls || reply.Error != "" || codec.Name() != want.Get("protocol").Str() || got.Status != want.Get("status").IntOr(0) || got.Model == "" || got.ContentType == "" {
				t.Errorf("%s, exchange %d: got %+v, want %s", file.Key, i, got, want.JSON())
			}
		}
	}
}

const (
	chatURL = "https://example.test/v1/chat/completions"
	request = `{"model":"m","messages":[]}`
	answer  = `{"answer":"é"}`
)

func packed(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func compressed(encoding, text string) string {
	var out bytes.Buffer
	raw, _ := flate.NewWriter(&out, flate.BestCompression)
	writer := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&out), "zlib": zlib.NewWriter(&out), "deflate": raw}[encoding]
	io.WriteString(writer, text)
	writer.Close()
	return out.String()
}

// vcrpy returns a cassette whose response is on line 4.
func vcrpy(response string) string {
	return "interactions:\n- request: {method: POST, uri: '" + chatURL + "', body: '" + request + "'}\n  response:\n    " + response + "\n    status: {code: 200}\n"
}

func binary(raw, encoding string) string {
	return vcrpy("body: {string: !!binary " + packed(raw) + "}\n    headers: {Content-Encoding: [" + encoding + "]}")
}

func harItem(method, url, sent string, status int, content string) string {
	return fmt.Sprintf(`{"request":{"method":%q,"url":%q,"postData":{"text":%q}},"response":{"status":%d,"content":%s}}`, method, url, sent, status, content)
}

func har(items ...string) string { return `{"log":{"entries":[` + strings.Join(items, ",") + `]}}` }

func harWith(content string) string { return har(harItem("POST", chatURL, request, 200, content)) }

var layouts = map[string]string{
	"vcrpy, parsed":            vcrpy("parsed_body: {answer: é}"),
	"vcrpy, httpx":             strings.Replace(vcrpy("content: '"+answer+"'"), "status: {code: 200}", "status_code: 200", 1),
	"vcrpy, BOM and CRLF":      "\uFEFF" + strings.ReplaceAll(vcrpy("body: {string: '"+answer+"'}"), "\n", "\r\n"),
	"gzip with no header":      binary(compressed("gzip", answer), ""),
	"gzip with no trailer":     binary(compressed("gzip", answer)[:len(compressed("gzip", answer))-8], "gzip"),
	"zlib":                     binary(compressed("zlib", answer), "deflate"),
	"raw deflate":              binary(compressed("deflate", answer), "deflate"),
	"decoded, the header kept": binary(answer, "br"),
	"go-vcr 1": "---\nversion: 1\ninteractions:\n- request: {body: '" + request + "', url: '" + chatURL + "', method: POST}\n" +
		"  response: {body: '" + answer + "', status: 200 OK, code: 200}\n",
	"Ruby, JSON": `{"http_interactions":[{"request":{"method":"post","uri":"<BASE>/chat/completions","body":{"base64_string":"` + packed(request) +
		`\n"}},"response":{"status":{"code":200},"body":{"base64_string":"` + packed(answer) + `\n"}}}]}`,
	"HAR, base64":        harWith(`{"encoding":"base64","text":"` + packed(answer) + `"}`),
	"HAR, base64 chunks": harWith(fmt.Sprintf(`{"encoding":"base64","text":"[\"%s\",\"%s\"]"}`, packed(answer[:4]), packed(answer[4:]))),
	"HAR, hex chunks":    harWith(fmt.Sprintf(`{"_isBinary":true,"text":"[\"%s\"]"}`, hex.EncodeToString([]byte(compressed("gzip", answer))))),
	"HAR, among other traffic": har(
		harItem("OPTIONS", chatURL, "", 204, "{}"), harItem("POST", "https://example.test/v1/embeddings", request, 200, "{}"),
		harItem("POST", "https://example.test/channels/1/messages", `{"text":"hi"}`, 200, "{}"),
		harItem("POST", chatURL, request, 0, "{}"), harItem("POST", chatURL, request, 307, "{}"),
		harItem("POST", chatURL+"?key=secret", request, 200, `{"text":`+value.Quote(answer)+`}`)),
}

func TestLayouts(t *testing.T) {
	for kind, text := range layouts {
		got, ok, err := Read("f", text)
		if !ok || err != nil || len(got) != 1 || got[0].Body != answer || got[0].Request.JSON() != request || got[0].Model != "m" || got[0].Status != 200 {
			t.Errorf("%s: got %+v, %v, %v", kind, got, ok, err)
		}
	}
}

func TestParsedBodiesKeepTheirScalars(t *testing.T) {
	got, _, err := Read("f", vcrpy("parsed_body: {a: &list [9007199254740993, 1.10, 1.0e-07, '7', 089, 12e34567, 2024-01-02, true, null, 'null'], b: *list, 1: x}"))
	const list = `[9007199254740993,1.10,1.0e-07,"7","089","12e34567","2024-01-02",true,null,"null"]`
	if want := `{"a":` + list + `,"b":` + list + `,"1":"x"}`; err != nil || got[0].Body != want {
		t.Errorf("got %+v, %v; want %s", got, err, want)
	}
}

func TestOtherFilesAreNotCassettes(t *testing.T) {
	for _, text := range []string{"", "callpact: 1\n", `{"id":"a","log":"x"}`, `{"tool":"log"}` + "\n" + `{"tool":"log"}`, `[{"interactions":[]}]`, "\xff é"} {
		if _, ok, err := Read("f", text); ok || err != nil {
			t.Errorf("%q: got %v, %v", text, ok, err)
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "interactions: []\na0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for _, c := range []struct{ text, want string }{
		{"interactions: 3\n", "f:1:1: found a number where interactions should be a list"},
		{"interactions:\n- {}\n", "f:2:3: found an interaction with no request method or URL"},
		{"interactions:\n- a: [\n", "not valid YAML"},
		{`{"log": {"entries": [`, "f:1:22: not valid JSON"},
		{bomb, "aliases expand to more than the limit"},
		{"interactions: &a [*a]\n", "an alias refers to itself"},
		{vcrpy("body: {string: !!binary '*'}"), "f:4:20: this binary value is not valid base64"},
		{binary("\x1f\x8b damaged, surely", "gzip"), "f:4:12: this compressed body is damaged"},
		{binary("\x8b\x05\x80", "br"), `f:4:12: this body is compressed with "br"`},
		{binary(compressed("gzip", strings.Repeat(" ", limits.ResponseBytes+1)), "gzip"), "f:4:12: this body is larger than the limit"},
		{harWith(`{"size":9}`), "f:1:20: this request to a model has no response status or body"},
		{har(harItem("POST", chatURL, "", 200, `{"text":""}`)), "its tools are unknown"},
	} {
		if _, ok, err := Read("f", c.text); !ok || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, %v; want %s", c.text, ok, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		exchanges, ok, err := Read("f", text)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") || !ok && (err != nil || exchanges != nil) {
			t.Fatalf("got %v, %v, %v", exchanges, ok, err)
		}
		for _, exchange := range exchanges {
			if exchange.Codec == nil || !exchange.Request.Is(value.Object) {
				t.Fatalf("got %+v", exchange)
			}
		}
	})
}
