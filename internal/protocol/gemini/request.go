package gemini

import (
	"cmp"
	"mime"
	"path"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Message(role, text string) *value.Value {
	if role == "assistant" {
		role = "model"
	}
	return value.NewObject("role", role, "parts", value.NewArray(value.NewObject("text", text)))
}

func (Codec) Envelope(s wire.Setup) *value.Value {
	const callingConfig = "toolConfig.functionCallingConfig"
	toolChoice := func(choice string) *value.Value {
		switch {
		case choice == "auto" && s.Style == wire.StrictTools:
			return value.NewObject("mode", "VALIDATED") // ANY constrains its calls too
		case choice == "auto" || choice == "none":
			return value.NewObject("mode", strings.ToUpper(choice))
		case choice == "required":
			return value.NewObject("mode", "ANY")
		}
		return value.NewObject("mode", "ANY", "allowedFunctionNames", []string{choice})
	}
	request := value.NewObject()
	if s.System != "" {
		request = wire.SetPath(request, "systemInstruction.parts", value.NewArray(value.NewObject("text", s.System)))
	}
	request = request.With("contents", value.NewArray())
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		return wire.Declaration(tool, "parametersJsonSchema", wire.ObjectSchema(tool))
	})
	if tools != nil {
		request = request.With("tools", value.NewArray(value.NewObject("functionDeclarations", tools)))
		if s.Style == wire.StrictTools {
			request = wire.SetPath(request, callingConfig, toolChoice("auto"))
		}
	}
	if format := s.ReplyFormat(); format != nil {
		request = request.With(
			"generationConfig",
			value.NewObject("responseMimeType", "application/json", "responseJsonSchema", format),
		)
	}
	s.Params = inCamelCase(s.Params)
	return wire.Layout{
		Places: map[string]string{
			"temperature": "generationConfig.temperature",
			"top_p":       "generationConfig.topP",
			"seed":        "generationConfig.seed",
			"max_tokens":  "generationConfig.maxOutputTokens",
			"tool_choice": callingConfig,
		},
		Container: "generationConfig",
		TopLevel: []string{
			"safetySettings",
			"toolConfig",
			"tools",
			"systemInstruction",
			"cachedContent",
			"labels",
			"serviceTier",
			"store",
		},
		ToolChoice: toolChoice,
	}.Apply(request, s)
}

// inCamelCase spells plain keys in camel case, so that an override meets the key that it replaces.
func inCamelCase(params *value.Value) *value.Value {
	respelt := value.NewObject()
	for _, param := range params.Members() {
		if param.Key != "max_tokens" && param.Key != "tool_choice" && !strings.Contains(param.Key, ".") {
			words := strings.Split(param.Key, "_")
			for i, word := range words[1:] {
				if word != "" {
					words[i+1] = strings.ToUpper(word[:1]) + word[1:]
				}
			}
			param.Key = strings.Join(words, "")
		}
		respelt.Kids = append(respelt.Kids, param)
	}
	return respelt
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	write := func(e *wire.Echo) *value.Value {
		return e.Call.Source.Without("function_call").
			With("functionCall", value.NewObject("id", e.GivenID(), "name", e.Tool, "args", e.Arguments))
	}
	keep := func(part *value.Value) *value.Value {
		if functionCallIn(part) != nil ||
			len(part.Without("text", "thought").Kids) == 0 && part.Get("text").Str() == "" {
			return nil
		}
		return part
	}
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		results := make([]*value.Value, len(echoes))
		for i, e := range echoes {
			results[i] = value.NewObject(
				"functionResponse", c.WithOutcome(value.NewObject("id", e.GivenID(), "name", e.Tool), e.Outcome),
			)
		}
		parts := wire.EchoTurn(r, echoes, value.NewObject("text", r.Text), write, keep)
		return []*value.Value{
			value.NewObject("role", "model", "parts", parts),
			value.NewObject("role", "user", "parts", results),
		}
	})
}

func (Codec) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, group := range wire.ListOf(request.Get("tools")) {
		for _, declaration := range wire.ListOf(wire.Member(&group, "functionDeclarations", "function_declarations")) {
			tools = wire.AppendTool(tools, &declaration)
		}
	}
	return tools
}

func (Codec) Instructions(request *value.Value) string {
	instruction := wire.Member(request, "systemInstruction", "system_instruction")
	return instruction.Str() + wire.TextOf(instruction, "parts")
}

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		var results []conversation.Event
		parts := wire.ListOf(items[i].Get("parts"))
		for _, part := range parts {
			answer := wire.Member(&part, "functionResponse", "function_response")
			if answer == nil {
				continue
			}
			// The response must be an object, so clients wrap any other result in one of these keys.
			response := answer.Get("response")
			payload := response
			if len(response.Members()) == 1 {
				payload = cmp.Or(
					wire.Member(response, "output", "result", "return_value", "content", "error"),
					response,
				)
			}
			text := payload.Str()
			if !payload.Is(value.String) {
				text = payload.JSON()
			}
			results = append(
				results,
				wire.ToolResult(answer.Get("id").Str(), answer.Get("name").Str(), text, response.Get("error").Given()),
			)
		}
		message := readParts(parts)
		events = wire.AppendMixed(events, results, wire.Said(items[i].Get("role").Str(), message.Text, message.Calls))
	}
	return events
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	text := func(text string) *value.Value { return value.NewObject("text", text) }
	return value.NewObject(
		"role", "user",
		"parts", wire.EachPart(parts, text, func(part conversation.Part) *value.Value {
			if mediaType, data, ok := wire.InlineImage(part.Image); ok {
				return value.NewObject("inlineData", value.NewObject("mimeType", mediaType, "data", data))
			}
			file, _, _ := strings.Cut(part.Image, "?")
			return value.NewObject(
				"fileData", value.NewObject(
					"mimeType", value.UnlessZero(mime.TypeByExtension(path.Ext(file))),
					"fileUri", part.Image,
				),
			)
		}),
	), nil
}

// Adopt drops the id, since results are matched to calls by their order.
func (Codec) Adopt(call *conversation.Call, _ string, leads bool) {
	call.ID = ""
	if leads {
		call.Source = value.NewObject("thoughtSignature", wire.ForeignSignature)
	}
}

func (Codec) Links(item *value.Value) (links []wire.Link) {
	for i, part := range item.Get("parts").Items() {
		call := functionCallIn(&part)
		if held := cmp.Or(call, wire.Member(&part, "functionResponse", "function_response")); held != nil {
			link := wire.LinkIn(held, "id", call == nil).At("parts", i)
			link.Wrapper = held.Key
			links = append(links, link)
		}
	}
	return links
}

func (Codec) Format(request *value.Value) *wire.Format {
	config := wire.Member(request, "generationConfig", "generation_config", "config")
	if wire.Member(config, "responseMimeType", "response_mime_type").Str() != "application/json" {
		return nil
	}
	schema := wire.Member(config, "responseJsonSchema", "response_json_schema", "responseSchema", "response_schema")
	return &wire.Format{Schema: schema}
}

func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	key := "output"
	if o.IsError {
		key = "error"
	}
	return result.With("response", value.NewObject(key, o.Text))
}
