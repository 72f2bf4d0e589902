package protocol

import (
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/ollama"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const weatherSchema = `{"type":"object","properties":{"days":{"type":"integer","maximum":9}}}`

var weather = conversation.Tool{Name: "weather", Description: "Forecasts", Parameters: value.MustParse(weatherSchema)}

func fullSetup(style wire.Style) wire.Setup {
	return wire.Setup{Model: "m", System: "Be brief.", Tools: []conversation.Tool{weather}, Style: style, Stream: true,
		Settings: value.MustParse(`{"temperature":0,"top_p":0.5,"max_tokens":64,"seed":7,"tool_choice":"weather"}`)}
}

func at(v *value.Value, path string) *value.Value {
	for key := range strings.SplitSeq(path, ".") {
		v = v.Get(key)
		if v.Is(value.Array) && len(v.Kids) == 1 {
			v = v.At(0)
		}
	}
	return v
}

func TestEnvelope(t *testing.T) {
	const declared = `"name":"weather","description":"Forecasts",`
	const function = `[{"type":"function","function":{` + declared + `"parameters":` + weatherSchema + `}}]`
	for protocol, want := range map[string]string{
		"openai-chat": `{"model":"m","messages":[{"role":"system","content":"Be brief."}],"tools":` + function + `,"stream":true,"stream_options":{"include_usage":true},
			"temperature":0,"top_p":0.5,"max_tokens":64,"seed":7,"tool_choice":{"type":"function","function":{"name":"weather"}}}`,
		"openai-responses": `{"model":"m","instructions":"Be brief.","input":[],"tools":[{"type":"function",` + declared + `"parameters":` + weatherSchema + `,"strict":false}],
			"stream":true,"store":false,"include":["reasoning.encrypted_content"],"temperature":0,"top_p":0.5,"max_output_tokens":64,"tool_choice":{"type":"function","name":"weather"}}`,
		"anthropic": `{"model":"m","system":"Be brief.","messages":[],"tools":[{` + declared + `"input_schema":` + weatherSchema + `}],"stream":true,
			"temperature":0,"top_p":0.5,"max_tokens":64,"tool_choice":{"type":"tool","name":"weather"}}`,
		"gemini": `{"systemInstruction":{"parts":[{"text":"Be brief."}]},"contents":[],"tools":[{"functionDeclarations":[{` + declared + `"parametersJsonSchema":` + weatherSchema + `}]}],
			"generationConfig":{"temperature":0,"topP":0.5,"maxOutputTokens":64,"seed":7},"toolConfig":{"functionCallingConfig":{"mode":"ANY","allowedFunctionNames":["weather"]}}}`,
		"ollama": `{"model":"m","messages":[{"role":"system","content":"Be brief."}],"tools":` + function + `,"stream":true,"truncate":false,"shift":false,
			"options":{"num_ctx":8192,"temperature":0,"top_p":0.5,"num_predict":64,"seed":7}}`,
	} {
		sameJSON(t, protocol, ByName(protocol).Envelope(fullSetup(wire.Tools)), want)
	}
}

func TestARequestReadsBackAsItWasSetUp(t *testing.T) {
	for _, protocol := range Names() {
		codec := ByName(protocol)
		request := codec.Envelope(fullSetup(wire.Tools))
		items := append(slices.Clone(request.Get(codec.ItemsKey()).Items()), *codec.Message("user", "Hi"), *codec.Message("assistant", "Yes?"), *codec.Message("user", "Oslo"))
		system, user := conversation.Prompt(wire.Messages(codec, request.With(codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: items})))
		tools := codec.Offered(request)
		if system != "Be brief." || user != "Hi" || len(tools) != 1 || tools[0].Name+tools[0].Description+tools[0].Parameters.JSON() != "weatherForecasts"+weatherSchema {
			t.Errorf("%s: got %q, %q and %v", protocol, system, user, tools)
		}
		if prompted := codec.Envelope(fullSetup(wire.Text)).JSON(); strings.Contains(prompted, "tool") {
			t.Errorf("%s: a prompted request speaks of tools: %s", protocol, prompted)
		}
	}
}

func TestParams(t *testing.T) {
	for _, c := range []struct{ protocol, params, want string }{
		{"openai-chat", `{"max_completion_tokens":9,"temperature":null}`, `{"max_tokens":null,"max_completion_tokens":9,"temperature":null}`},
		{"openai-chat", `{"max_completion_tokens":9,"max_tokens":null}`, `{"max_tokens":null,"max_completion_tokens":9}`},
		{"openai-chat", `{"stream_options.include_usage":null,"a.b":1,"c.d":null}`, `{"stream_options":null,"a":{"b":1},"c":null}`},
		{"openai-responses", `{"max_tokens":9,"seed":1,"tool_choice":"required"}`, `{"max_output_tokens":9,"max_tokens":null,"seed":null,"tool_choice":"required"}`},
		{"anthropic", `{"tool_choice":{"type":"any","disable_parallel_tool_use":true}}`, `{"tool_choice":{"type":"any","disable_parallel_tool_use":true}}`},
		{"gemini", `{"top_k":3,"top_p":null,"maxOutputTokens":9,"safetySettings":[],"tool_choice":null}`,
			`{"generationConfig":{"temperature":0,"seed":7,"topK":3,"maxOutputTokens":9},"safetySettings":[],"toolConfig":null}`},
		{"ollama", `{"num_ctx":64,"think":false,"num_predict":null,"options":{"top_k":3},".new":1}`,
			`{"options":{"num_ctx":64,"temperature":0,"top_p":0.5,"seed":7,"top_k":3},"think":false,"new":1}`},
	} {
		setup := fullSetup(wire.Tools)
		setup.Params = value.MustParse(c.params)
		request := ByName(c.protocol).Envelope(setup)
		for _, want := range value.MustParse(c.want).Members() {
			if got := request.Get(want.Key); want.Given() && !value.Equal(got, &want) || !want.Given() && got != nil {
				t.Errorf("%s with %s: %s is wrong in %s", c.protocol, c.params, want.Key, request.JSON())
			}
		}
	}
}

func TestDialect(t *testing.T) {
	setup := fullSetup(wire.Text)
	setup.System, setup.Params = "", value.MustParse(`{"max_tokens":9}`)
	setup.Dialect = wire.Dialect{MaxTokensKey: "max_completion_tokens", SeedKey: "random_seed", NoStreamOptions: true}
	sameJSON(t, "request", chat.Codec{}.Envelope(setup), `{"model":"m","messages":[],"stream":true,"temperature":0,"top_p":0.5,"max_completion_tokens":9,"random_seed":7}`)
}

func TestStrictTools(t *testing.T) {
	setup := wire.Setup{Style: wire.StrictTools, Tools: []conversation.Tool{{Name: "t", Parameters: value.MustParse(`{"required":["n"],"properties":{
		"n":{"type":"integer","maximum":9,"description":"Days."},"maximum":{"enum":["a"],"minLength":1},"at":{"$ref":"#/$defs/p","title":"P"}},
		"$defs":{"p":{"oneOf":[{"type":"object","additionalProperties":false}]}}}`)}}}
	const openAI = `{"type":"object","additionalProperties":false,"required":["n","maximum","at"],"properties":{
		"n":{"type":"integer","maximum":9,"description":"Days."},
		"maximum":{"type":["string","null"],"enum":["a",null],"description":"{\"minLength\":1}"},
		"at":{"title":"P","anyOf":[{"$ref":"#/$defs/p"},{"type":"null"}]}},
		"$defs":{"p":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false}]}}}`
	sameJSON(t, "chat", at(chat.Codec{}.Envelope(setup), "tools.function"), `{"name":"t","strict":true,"parameters":`+openAI+`}`)
	sameJSON(t, "responses", at(responses.Codec{}.Envelope(setup), "tools"), `{"type":"function","name":"t","strict":true,"parameters":`+openAI+`}`)
	sameJSON(t, "anthropic", at(anthropic.Codec{}.Envelope(setup), "tools"), `{"name":"t","strict":true,"input_schema":{
		"type":"object","additionalProperties":false,"required":["n"],"properties":{
		"n":{"type":"integer","description":"Days. {\"maximum\":9}"},
		"maximum":{"type":"string","enum":["a"],"description":"{\"minLength\":1}"},
		"at":{"title":"P","anyOf":[{"$ref":"#/$defs/p"}]}},
		"$defs":{"p":{"anyOf":[{"type":"object","properties":{},"additionalProperties":false}]}}}}`)
	sameJSON(t, "gemini", gemini.Codec{}.Envelope(setup).Get("toolConfig"), `{"functionCallingConfig":{"mode":"VALIDATED"}}`)
}

func TestSchemaTextKeepsEachToolsReferences(t *testing.T) {
	setup := wire.Setup{Style: wire.SchemaText, Tools: []conversation.Tool{
		{Name: "a", Parameters: value.MustParse(`{"type":"object","properties":{"p":{"$ref":"#/$defs/p"}},"$defs":{"p":{"const":{"$ref":"#"}}}}`)},
		{Name: "b", Parameters: value.MustParse(`{"type":"object","properties":{"next":{"$ref":"#"}}}`)},
	}}
	const second = `{"type":"object","properties":{"next":{"$ref":"#/$defs/tool2"}}}`
	option := func(name, arguments string) string {
		return `{"type":"object","properties":{"tool":{"type":"string","const":"` + name + `"},"arguments":` + arguments + `},"required":["tool","arguments"],"additionalProperties":false}`
	}
	want := `{"anyOf":[` + option("a", `{"type":"object","properties":{"p":{"$ref":"#/$defs/tool1_p"}}}`) + "," + option("b", second) +
		`,{"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"],"additionalProperties":false}],
		"$defs":{"tool1_p":{"const":{"$ref":"#"}},"tool2":` + second + `}}`
	sameJSON(t, "chat", at(chat.Codec{}.Envelope(setup), "response_format.json_schema.schema"), want)
	sameJSON(t, "ollama", ollama.Codec{}.Envelope(setup).Get("format"), want)

	setup.Settings = value.NewObject("tool_choice", "b")
	sameJSON(t, "one tool chosen", at(ollama.Codec{}.Envelope(setup), "format.anyOf"), option("b", second))
}

func TestPaths(t *testing.T) {
	for _, protocol := range Names() {
		for _, stream := range []bool{false, true} {
			if path := "/any/prefix" + ByName(protocol).Path("models/m", stream); ByPath(path) != ByName(protocol) {
				t.Errorf("%s is not taken for %s", path, protocol)
			}
		}
	}
	for _, path := range []string{"/v1/embeddings", "/v1/messages/count_tokens", "/v1/threads/t/messages", "/v1/responses/r", "/v1beta/models/m:countTokens"} {
		if ByPath(path) != nil {
			t.Errorf("%s is taken for %s", path, ByPath(path).Name())
		}
	}
	for path, want := range map[string]string{
		gemini.Codec{}.Path("m", true):                                 "m",
		"/openai/deployments/d/chat/completions":                       "d",
		"/v1/projects/p/publishers/anthropic/models/c@1:rawPredict":    "c@1",
		"/v1/projects/p/locations/l/endpoints/7:streamGenerateContent": "7",
		"http://localhost:8080/v1/chat/completions":                    "",
	} {
		if got := ModelInPath(path); got != want {
			t.Errorf("%s: got the model %q, want %q", path, got, want)
		}
	}
}
