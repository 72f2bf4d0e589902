package provider

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func errorBody(message string) string { return `{"error":{"message":` + value.Quote(message) + `}}` }

func TestKinds(t *testing.T) {
	const sayingTooLong = `data: {"choices":[{"delta":{"content":"error: the prompt is too long"}}]}` + "\n\n"
	for _, row := range []struct {
		protocol string
		status   int
		body     string
		want     kind
	}{
		{"openai-chat", 200, chatAnswer, kindStorable},
		{"openai-chat", 400, `{"error":{"code":"context_length_exceeded","message":"no"}}`, kindStorable},
		{"openai-chat", 500, errorBody("the request exceeds the available context size"), kindStorable},
		{"openai-chat", 200, "data: " + errorBody("Context size has been exceeded.") + "\n\n", kindStorable},
		{"ollama", 500, `{"error":"the input length exceeds the context length"}`, kindStorable},
		{"anthropic", 400, errorBody("prompt is too long: 9 tokens > 8 maximum"), kindStorable},
		{"openai-chat", 400, `{"error":{"code":"content_filter","message":"no"}}`, kindStorable},
		{"openai-chat", 403, errorBody("m requires moderation. Your input was flagged"), kindStorable},
		{"gemini", 200, `{"promptFeedback":{"blockReason":"SAFETY"}}`, kindStorable},

		{"openai-chat", 200, sayingTooLong + "data: " + errorBody("oops") + "\n\n", kindTransient},
		{"anthropic", 200, "event: error\n" + `data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}` + "\n\n", kindTransient},
		{"openai-chat", 429, errorBody("Too many tokens: reduce the length of the messages"), kindTransient},
		{"openai-chat", 503, errorBody("Loading model"), kindTransient},

		{"openai-chat", 403, "<html>Blocked</html>", kindFailed},
		{"openai-chat", 422, `{"detail":[{"loc":["body","messages",0],"msg":"bad","input":"invalid api key"}]}`, kindFailed},
		{"openai-chat", 200, `data: {"error":{"code":400,"message":"bad image"}}` + "\n\n", kindFailed},

		{"openai-chat", 429, `{"error":{"code":"project_spend_limit_exceeded","message":"no"}}`, kindQuota},
		{"openai-responses", 200, `data: {"type":"response.failed","response":{"status":"failed","error":{"code":"insufficient_quota","message":"no"}}}` + "\n\n", kindQuota},
		{"anthropic", 400, errorBody("Your credit balance is too low"), kindQuota},
		{"anthropic", 400, errorBody("You have reached your specified workspace API usage limits."), kindQuota},
		{"anthropic", 429, `{"error":{"message":"no","details":{"error_code":"enforced_spend_limit_reached"}}}`, kindQuota},
		{"gemini", 429, `{"error":{"message":"no","details":[{"violations":[{"quotaId":"RequestsPerDayPerProject"}]},{"retryDelay":"1s"}]}}`, kindQuota},

		{"openai-chat", 400, errorBody("a/b is not a valid model ID"), kindModel},
		{"openai-chat", 404, `{"detail":"Not Found"}`, kindAddress},
		{"openai-chat", 405, "<html>Not Allowed</html>", kindAddress},
		{"ollama", 400, `{"error":"library/m:latest does not support tools"}`, kindNoTools},
		{"openai-chat", 500, errorBody("tools param requires --jinja flag"), kindNoTools},
		{"openai-chat", 404, errorBody("No endpoints found that support tool use."), kindNoTools},
		{"openai-chat", 400, errorBody("This model does not support response format `json_schema`"), kindNoFormat},
		{"openai-chat", 400, errorBody("Invalid schema for function 'f': array schema missing items"), kindSchema},
		{"anthropic", 400, errorBody("tools.0.custom.name: String should match pattern"), kindSchema},
	} {
		codec := protocol.ByName(row.protocol)
		r := wire.Response{Status: row.status, Body: row.body}
		if got, _ := classify(codec, "{}", r); got != row.want || Storable(codec, r) != (row.want == kindStorable) {
			t.Errorf("%d %s: got %s, want %s", row.status, row.body, got, row.want)
		}
	}
}

func TestRefusedParameters(t *testing.T) {
	const request = `{"model":"m","messages":[],"stream":true,"temperature":0,"top_p":1,"seed":1,"user":"u","max_tokens":9,"think":true,
		"generationConfig":{"topK":1}}`
	for _, row := range []struct{ model, body, want string }{
		{"openai/m", `{"error":{"message":"Use 'max_completion_tokens' instead.","param":"max_tokens"}}`, "`--param max_tokens=null`"},
		{"openai/m", errorBody("Unsupported value: 'temperature' does not support 0"), "`params: {temperature: null}`"},
		{"anthropic/m", errorBody("`top_p` is deprecated for this model."), "--param top_p=null"},
		{"anthropic/m", errorBody("max_tokens: 9 > 8, which is the maximum allowed"), "--param max_tokens=N"},
		{"mistral/m", `{"message":{"detail":[{"loc":["body","seed"],"msg":"Extra inputs are not permitted"}]}}`, "--param seed=null"},
		{"gemini/m", errorBody("generation_config.top_k must be positive"), "--param generationConfig.topK=null"},
		{"ollama/m", `{"error":"\"m\" does not support thinking"}`, "--param think=null"},
		{"openai/m", `{"error":{"message":"You must be verified to stream this model.","param":"stream"}}`, "without --stream"},
		{"openai/m", `{"error":{"message":"Unsupported parameter: 'logit_bias'","param":"logit_bias"}}`, ""},
		{"openai/m", errorBody("The last message must be from the user"), ""},
		{"mistral/m", `{"detail":[{"loc":["body","messages",0,"user","name"],"msg":"Extra inputs are not permitted"}]}`, ""},
	} {
		err := connect(t, row.model, Options{}).Judge(request, wire.Response{Status: 400, Body: row.body}, nil)
		wantError(t, err, row.want != "", row.want)
	}
}

func TestTheNamedParameterIsReallyRemoved(t *testing.T) {
	for _, p := range All() {
		codec := protocol.ByName(p.Protocol)
		setup := wire.Setup{
			Model: "m", Style: wire.Tools, Stream: true, Dialect: p.Dialect,
			Tools:    []conversation.Tool{{Name: "f", Parameters: value.NewObject("type", "object")}},
			Settings: value.MustParse(`{"temperature":0,"top_p":1,"max_tokens":9,"seed":1,"tool_choice":"required"}`),
		}
		held := heldParameters(codec.Envelope(setup))
		if held["temperature"] == "" {
			t.Errorf("%s: temperature is not among %v", p.Name, held)
		}
		for folded, name := range held {
			setup.Params = value.NewObject(name, value.NewNull())
			if heldParameters(codec.Envelope(setup))[folded] != "" {
				t.Errorf("%s: --param %s=null leaves it in the request", p.Name, name)
			}
		}
	}
}

func TestRemedies(t *testing.T) {
	for _, row := range []struct {
		model      string
		status     int
		body, want string
	}{
		{"qwen:7b", 404, `{"error":"model 'qwen:7b' not found"}`, "`ollama pull qwen:7b`"},
		{"qwen:7b", 400, `{"error":"qwen:7b does not support tools"}`, "`mode: prompted`"},
		{"groq/m", 400, errorBody("invalid JSON schema for tool f"), "`--mode prompted`"},
		{"vllm/m", 401, `{"error":"Unauthorized"}`, "set VLLM_API_KEY"},
	} {
		c := connect(t, row.model, Options{Getenv: environment("GROQ_API_KEY=k")})
		wantError(t, c.Judge("{}", wire.Response{Status: row.status, Body: row.body}, nil), true, row.want)
	}
}

func TestRealTraffic(t *testing.T) {
	lines, err := os.ReadFile(testkit.SharedData(t, "traffic", "exchanges.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	got := map[kind]int{}
	for line := range strings.Lines(string(lines)) {
		var exchange struct {
			ID, Protocol, Body string
			Status             int
			Request            json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &exchange); err != nil {
			t.Fatal(err)
		}
		found, c := classify(protocol.ByName(exchange.Protocol), string(exchange.Request), wire.Response{Status: exchange.Status, Body: exchange.Body})
		if !isSuccess(exchange.Status) {
			got[found]++
			t.Logf("%s is %s: %d %.90q", exchange.ID, found, exchange.Status, c.message)
		} else if found != kindStorable && !strings.Contains(c.message, "queued") {
			t.Errorf("%s is an answer, and was taken for %s: %s", exchange.ID, found, c.message)
		}
	}
	want := map[kind]int{
		kindKey: 29, kindModel: 31, kindQuota: 2, kindNoTools: 1, kindSchema: 5, kindParameter: 3,
		kindTransient: 12, kindFailed: 16, kindStorable: 3,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
