package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// partClass is what a kind of part, block, item or step can hold. Gateways and frameworks mix the protocols'
// kinds, so all share one table.
type partClass uint8

const (
	unknownPart partClass = iota
	// freePart holds no call for the client: prose, reasoning, media, or a tool that the server runs.
	freePart
	callPart
	resultPart
	// messagePart holds further parts.
	messagePart
)

var partClasses = classify(map[partClass]string{
	freePart: `text input_text output_text summary_text text-plain refusal citation citations reference
		reasoning reasoning_text reasoning_content reasoning-file redacted-reasoning thinking redacted_thinking thought think
		image image_url input_image output_image audio audio_url input_audio output_audio video video_url
		file input_file document document_url blob uri media binary source source-url source-document search_result
		step-start container_upload cache compaction compaction_trigger context_compaction item_reference fallback
		additional_tools tool_addition tool_removal tool_reference guard_content
		system-prompt user-prompt builtin-tool-call builtin-tool-return
		server_tool_use server_tool_call server_tool_call_chunk server_tool_call_response hosted_tool_call
		executable_code code_execution_call code_execution_result code_interpreter_call image_generation_call
		web_search_call file_search_call file_search_result x_search_call tool_search_call tool_search_output
		google_search_call google_search_result google_maps_call google_maps_result url_context_call url_context_result
		program program_output clock_call clock_call_output multi_agent_call multi_agent_call_output agent_message
		configuration_update reasoning_deadline current_time_reminder input_video encrypted_content`,
	callPart: `function function_call custom custom_tool_call tool_use tool_call tool_call_chunk invalid_tool_call
		tool-call dynamic-tool shell_call local_shell_call apply_patch_call computer_call
		video_metadata_call video_read_call`,
	resultPart: `function_call_output function_call_result function_result custom_tool_call_output tool_result
		tool_call_response tool-result tool-return retry-prompt shell_call_output local_shell_call_output
		apply_patch_call_output computer_call_output computer_call_result video_metadata_call_output
		video_read_call_output`,
	messagePart: `message model_output user_input system_input`,
})

func classify(kinds map[partClass]string) map[string]partClass {
	classes := map[string]partClass{}
	for class, names := range kinds {
		for name := range strings.FieldsSeq(names) {
			classes[name] = class
		}
	}
	return classes
}

// keyClasses are for Gemini's and Bedrock's parts, which have no type but their key.
var keyClasses = classify(map[partClass]string{
	freePart: `text thought thoughtSignature thought_signature inlineData inline_data fileData file_data
		executableCode executable_code codeExecutionResult code_execution_result toolCall tool_call toolResponse
		tool_response videoMetadata video_metadata image document video audio json reasoningContent citationsContent
		guardContent cachePoint searchResult toolAddition toolRemoval`,
	callPart:   `functionCall function_call toolUse`,
	resultPart: `functionResponse function_response toolResult`,
})

func kindOf(part *value.Value) string { return Member(part, "type", "part_kind", "block_type").Str() }

func classOfKind(part *value.Value) partClass {
	kind := kindOf(part)
	class := partClasses[kind]
	switch {
	case class == freePart || kind == "":
		return class
	case RunsOnServer(part), strings.HasPrefix(kind, "mcp_"), strings.HasSuffix(kind, "_tool_result"),
		strings.HasPrefix(kind, "data-"), strings.HasPrefix(kind, "tool-approval-"), strings.HasPrefix(kind, "openrouter:"):
		return freePart
	case class == unknownPart && strings.HasPrefix(kind, "tool-"): // Vercel's, named for the tool
		return callPart
	}
	return class
}

// RunsOnServer reports whether a call says that the provider ran it.
func RunsOnServer(call *value.Value) bool {
	inContainer := strings.HasPrefix(call.Get("environment").Get("type").Str(), "container")
	return inContainer || call.Get("execution").Str() == "server" ||
		call.Get("providerExecuted").True() || call.Get("builtin").True()
}

// IsCallFree reports whether a part's type shows that it holds no call for the client.
func IsCallFree(part *value.Value) bool { return classOfKind(part) == freePart }

// isKnownPart reports whether a part, and each part within it, is of a known kind.
func isKnownPart(part *value.Value) bool {
	switch {
	case part.Kind == value.Array:
		return false
	case part.Kind != value.Object:
		return true
	case kindOf(part) != "":
		class := classOfKind(part)
		return class != unknownPart && (class != messagePart || UnknownPart(part) == nil)
	}
	isKnown := func(member value.Value) bool { return member.Given() && keyClasses[member.Key] != unknownPart }
	return slices.ContainsFunc(part.Kids, isKnown) || !slices.ContainsFunc(part.Kids, isFilled)
}

// UnknownPart returns the first of a message's parts whose kind is not known, or nil.
func UnknownPart(message *value.Value) *value.Value {
	for _, key := range []string{"content", "parts", "blocks"} {
		parts := ListOf(message.Get(key))
		for i := range parts {
			if !isKnownPart(&parts[i]) {
				return &parts[i]
			}
		}
	}
	return nil
}
