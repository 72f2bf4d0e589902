package toolserver

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
)

const token = "desk-4f9a7c21d3"

// desk is a server with two pages of tools, which repeats its caller's token wherever it can.
func desk(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	message, _ := value.Parse(string(body))
	given := r.Header.Get("X-Desk")
	result := `{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"desk","version":"1"}}`
	switch method := message.Get("method").Str(); {
	case r.URL.Path != "/mcp":
		http.NotFound(w, r)
		return
	case given != token:
		http.Error(w, "who is "+given, http.StatusUnauthorized)
		return
	case message.Get("id") == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	case method == "initialize":
	case r.Header.Get("Mcp-Protocol-Version") != "2025-06-18":
		http.Error(w, "no version", http.StatusBadRequest)
		return
	case method == "tools/call":
		result = `{"content":[{"type":"text","text":"you are ` + given + `"}]}`
	case message.Get("params").Get("cursor") == nil:
		result = `{"tools":[{"name":"first"}],"nextCursor":""}`
	default:
		result = `{"tools":[{"name":"second"}]}`
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, message.Get("id").JSON(), result)
}

func deskSuite(t *testing.T, server string) (*suite.Suite, error) {
	return suite.Parse(&source.File{Name: "suite.yaml", Text: "callpact: 1\ntools: [{name: first}]\nserver: " + server}, t.TempDir())
}

func TestARemoteServerGetsItsHeadersAndNothingElseDoes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(desk))
	defer server.Close()
	moved := httptest.NewServer(http.RedirectHandler(server.URL+"/mcp", http.StatusTemporaryRedirect))
	defer moved.Close()
	s, err := deskSuite(t, `{url: $DESK_URL, headers: {X-Desk: "${DESK}"}}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ url, token, want string }{
		{server.URL + "/mcp", token, `"payload":"you are [redacted]"`},
		{server.URL + "/mcp", token + "-old", "answered 401 Unauthorized: who is [redacted]; check its `headers`"},
		{server.URL + "/mcp", "", "needs the variable DESK, which is not set"},
		{server.URL, token, "answered 404 Not Found: 404 page not found; check that `url` is"},
		{moved.URL, token, "redirect"},
		{"desk", token, "has no usable address"},
	} {
		t.Setenv("DESK_URL", c.url)
		t.Setenv("DESK", c.token)
		tools := Tools{Suite: s}
		result, _, err := tools.Run(t.Context(), s.Tools[0], value.NewObject(), 1)
		tools.Close()
		if got := fmt.Sprint(result.Value().JSON(), err); !strings.Contains(got, c.want) || strings.Contains(got, token) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}

	t.Setenv("DESK_URL", server.URL+"/mcp")
	if listing, _, err := ListTools(t.Context(), "", s.Server, time.Minute); !strings.Contains(listing, `"second"`) {
		t.Errorf("the page after an empty cursor is missing: %s, %v", listing, err)
	}
}

func TestAServerIsNeverGivenAProvidersKey(t *testing.T) {
	if _, err := deskSuite(t, `{url: $DESK_URL, headers: {X-Desk: $OPENAI_API_KEY}}`); err == nil || !strings.Contains(err.Error(), "suite.yaml:3:") {
		t.Errorf("got %v, want a refusal with its place", err)
	}
}
