package wire

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// gemini is Google's generateContent. Its JSON may spell each key in camel case or snake case.
type gemini struct{}

func (gemini) Name() string     { return "gemini" }
func (gemini) ItemsKey() string { return "contents" }

func (gemini) Serves(path string) bool {
	return strings.HasSuffix(path, ":generateContent") || strings.HasSuffix(path, ":streamGenerateContent")
}

func (gemini) Path(model string, stream bool) string {
	collection, name, found := strings.Cut(model, "/")
	if !found || collection != "models" && collection != "tunedModels" {
		collection, name = "models", model
	}
	path := "/v1beta/" + collection + "/" + url.PathEscape(name)
	if stream {
		return path + ":streamGenerateContent?alt=sse"
	}
	return path + ":generateContent"
}

func (gemini) Message(role, text string) *value.Value {
	if role == "assistant" {
		role = "model"
	}
	return value.NewObject("role", role, "parts", value.NewArray(value.NewObject("text", text)))
}

func (gemini) Envelope(s Setup) *value.Value {
	const callingConfig = "toolConfig.functionCallingConfig"
	toolChoice := func(choice string) *value.Value {
		switch {
		case choice == "auto" && s.Style == StrictTools:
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
		request = setPath(request, "systemInstruction.parts", value.NewArray(value.NewObject("text", s.System)))
	}
	request = request.With("contents", value.NewArray())
	if tools := s.toolList(func(tool conversation.Tool) *value.Value {
		return declarationOf(tool, "parametersJsonSchema", objectSchema(tool))
	}); tools != nil {
		request = request.With("tools", value.NewArray(value.NewObject("functionDeclarations", tools)))
		if s.Style == StrictTools {
			request = setPath(request, callingConfig, toolChoice("auto"))
		}
	}
	if format := s.replyFormat(); format != nil {
		request = request.With("generationConfig", value.NewObject("responseMimeType", "application/json", "responseJsonSchema", format))
	}
	s.Params = geminiParams(s.Params)
	return layout{
		places: map[string]string{
			"temperature": "generationConfig.temperature", "top_p": "generationConfig.topP", "seed": "generationConfig.seed",
			"max_tokens": "generationConfig.maxOutputTokens", "tool_choice": callingConfig,
		},
		container:  "generationConfig",
		topLevel:   []string{"safetySettings", "toolConfig", "tools", "systemInstruction", "cachedContent", "labels", "serviceTier", "store"},
		toolChoice: toolChoice,
	}.apply(request, s)
}

// geminiParams spells plain keys in camel case, so that an override meets the key that it replaces.
func geminiParams(params *value.Value) *value.Value {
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

func (c gemini) Continue(r Reply, outcomes []Outcome) []*value.Value {
	// Results are matched to calls by their order, so an id goes back only if one came.
	idOf := func(e *echo) *value.Value {
		if e.call.ID == "" {
			return nil
		}
		return value.NewString(e.id)
	}
	write := func(e *echo) *value.Value {
		return e.call.Source.Without("function_call").With("functionCall", value.NewObject("id", idOf(e), "name", e.tool, "args", e.arguments))
	}
	keep := func(part *value.Value) *value.Value {
		if functionCallIn(part) != nil || len(part.Without("text", "thought").Kids) == 0 && part.Get("text").Str() == "" {
			return nil
		}
		return part
	}
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		results := make([]*value.Value, len(echoes))
		for i, e := range echoes {
			key := "output"
			if e.IsError {
				key = "error"
			}
			results[i] = value.NewObject("functionResponse", value.NewObject("id", idOf(&e), "name", e.tool, "response", value.NewObject(key, e.Text)))
		}
		parts := echoTurn(r, echoes, value.NewObject("text", r.Text), write, keep)
		return []*value.Value{value.NewObject("role", "model", "parts", parts), value.NewObject("role", "user", "parts", results)}
	})
}

func (gemini) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, group := range listOf(request.Get("tools")) {
		for _, declaration := range listOf(member(&group, "functionDeclarations", "function_declarations")) {
			tools = declaredTool(tools, &declaration)
		}
	}
	return tools
}

func (gemini) Instructions(request *value.Value) string {
	instruction := member(request, "systemInstruction", "system_instruction")
	return instruction.Str() + textOf(instruction, "parts")
}

func (gemini) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		var results []conversation.Event
		parts := listOf(items[i].Get("parts"))
		for _, part := range parts {
			answer := member(&part, "functionResponse", "function_response")
			if answer == nil {
				continue
			}
			// The response must be an object, so clients wrap any other result in one of these keys.
			response := answer.Get("response")
			payload := response
			if len(response.Members()) == 1 {
				payload = cmp.Or(member(response, "output", "result", "return_value", "content", "error"), response)
			}
			text := payload.Str()
			if !payload.Is(value.String) {
				text = payload.JSON()
			}
			results = append(results, toolResult(answer.Get("id").Str(), answer.Get("name").Str(), text, response.Get("error").Given()))
		}
		message := readParts(parts)
		events = appendMixed(events, results, said(items[i].Get("role").Str(), message.Text, message.Calls))
	}
	return events
}
