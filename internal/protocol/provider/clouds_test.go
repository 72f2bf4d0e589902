package provider

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/cloud"
)

func TestWhereACloudsRequestsGo(t *testing.T) {
	const project = "/projects/p/locations/"
	signed := http.Header{"Authorization": {"AWS4-HMAC-SHA256 Credential=id/20260101/ap-south-1/bedrock/aws4_request"}}
	for _, row := range []struct {
		model, variable, agents string
		header                  http.Header
		want                    string
	}{
		{"bedrock/arn:x/y", "AWS_REGION=eu-west-1", "", nil, "bedrock-runtime.eu-west-1.amazonaws.com/model/arn%3Ax%2Fy/converse"},
		{"bedrock/m", "AWS_REGION=eu-west-1", "", signed, "bedrock-runtime.ap-south-1.amazonaws.com/model/m/converse"},
		{"bedrock/m", "AWS_REGION=example.test/", "", nil, "no valid region"},
		{"mantle/m", "AWS_DEFAULT_REGION=us-west-2", "", nil, "bedrock-mantle.us-west-2.api.aws/openai/v1/chat/completions"},
		{"vertex/g", "", "", nil, "//aiplatform.googleapis.com/v1beta1" + project + "global/publishers/google/models/g:generateContent"},
		{"vertex/g", "GOOGLE_CLOUD_LOCATION=eu", "", nil, "//aiplatform.eu.rep.googleapis.com/v1beta1" + project + "eu/"},
		{"vertex/claude", "CLOUD_ML_REGION=us-east5", "", nil, "us-east5-aiplatform.googleapis.com/v1" + project + "us-east5/publishers/anthropic/models/claude:rawPredict"},
		{"vertex/g", "", "/v1/projects/q/locations/asia-east1/x", nil, "asia-east1-aiplatform.googleapis.com/v1beta1/projects/q/"},
		{"vertex/g", "", "/v1/projects/q/locations/example.test%2F/x", nil, "no valid region"},
	} {
		c := connect(t, row.model, Options{Getenv: environment(row.variable, "GOOGLE_CLOUD_PROJECT=p")})
		base, place, err := c.locate(t.Context(), c.base, c.path(false, row.agents), row.header)
		got := ""
		if err == nil {
			got = base.join(place.Path)
		} else {
			got = err.Error()
		}
		if !strings.Contains(got, row.want) {
			t.Errorf("%s with %s: got %s, want %s", row.model, row.variable, got, row.want)
		}
	}
}

// sentBy returns the head and the body of the request that a client makes of a loopback server.
func sentBy(t *testing.T, model string, ask func(*Client)) (sent string) {
	token, _ := serve(t, answer(200, cloud.GoogleToken("made-up-token")))
	file := filepath.Join(t.TempDir(), "google.json")
	os.WriteFile(file, []byte(cloud.GoogleStandIn(token)), 0o600)
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
	address, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		var text strings.Builder
		r.Header.Write(&text)
		io.Copy(&text, r.Body)
		sent = r.URL.Path + "\n" + text.String()
	})
	ask(connect(t, model, Options{BaseURL: address, Getenv: environment("GOOGLE_CLOUD_PROJECT=p")}))
	return sent
}

func wantParts(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, mustLack := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == mustLack {
			t.Errorf("%s: want %s in\n%s", what, part, text)
		}
	}
}

func TestAMessagesRequestMovesBetweenAnthropicAndTheClouds(t *testing.T) {
	const fromBedrock = `{"anthropic_version":"bedrock-2023-05-31","anthropic_beta":["b"],"messages":[]}`
	const fromAnthropic = `{"model":"other","stream":true,"messages":[]}`
	for _, row := range []struct {
		model, body string
		want        []string
	}{
		{"anthropic/claude", fromBedrock, []string{`"model":"claude"`, `"stream":true`, "Anthropic-Beta: b", "Version: 2023-06-01", "!anthropic_"}},
		{"vertex/claude", fromBedrock, []string{":streamRawPredict", "Bearer made-up-token", `"vertex-2023-10-16"`, `"stream":true`, `!"model"`}},
		{"bedrock/claude", fromAnthropic, []string{"/invoke-with-response-stream", "AWS4-HMAC", `"bedrock-2023-05-31"`, `!"stream"`, `!"model"`}},
	} {
		sent := sentBy(t, row.model, func(c *Client) {
			c.codec = protocol.ByName("anthropic")
			c.Open(t.Context(), &http.Request{URL: &url.URL{}, Header: http.Header{}}, true, row.body)
		})
		wantParts(t, row.model, sent, row.want...)
	}
}

func TestAHistoryIsFittedToItsServer(t *testing.T) {
	const history = `{"messages":[{"role":"assistant","tool_calls":[]},{"role":"tool"},{"role":"user","content":[1]},{"role":"user","content":[2]}]}`
	for model, want := range map[string][]string{
		"mistral/m":                     {`{"role":"tool"},{"role":"assistant"`, "!reasoning"},
		"openrouter/mistralai/devstral": {`{"role":"tool"},{"role":"assistant"`},
		"deepseek/m":                    {`"reasoning_content":""`, `{"role":"tool"},{"role":"user"`},
		"bedrock/m":                     {`"content":[1,2]`},
		"groq/deepseek":                 {history},
	} {
		wantParts(t, model, sentBy(t, model, func(c *Client) { c.Send(t.Context(), history, false) }), want...)
	}
}

func TestMissingGoogleCredentialsStopTheRun(t *testing.T) {
	address, requests := serve(t, answer(200, ""))
	_, err := connect(t, "vertex/claude", Options{BaseURL: address}).Send(t.Context(), "{}", false)
	if wantError(t, err, true, "GOOGLE_APPLICATION_CREDENTIALS"); requests.Load() != 0 {
		t.Error("a request went out without them")
	}
}
