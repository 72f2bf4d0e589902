package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// evalCase is one case of an eval set of Google's ADK, whose keys are in snake case or camel case.
var evalCase = format{
	claims: func(record *value.Value) bool {
		return member(record.Get("conversation").At(0), "user_content", "userContent") != nil
	},
	isWhole: true,
	read: func(record *value.Value, s *segment) {
		s.kind = asked
		s.id = member(record, "eval_id", "evalId")
		var contents []*value.Value
		for _, invocation := range record.Get("conversation").Kids {
			contents = append(contents, contentsOf(&invocation)...)
			details := member(member(&invocation, "app_details", "appDetails"), "agent_details", "agentDetails")
			for _, agent := range details.Members() {
				s.reply.Offered = append(s.reply.Offered, Tools(member(&agent, "tool_declarations", "toolDeclarations"))...)
			}
			s.glimpse(invocation.Without("app_details", "appDetails"))
		}
		s.inputs = s.messages(value.NewArray(contents...))
	},
}

// contentsOf returns an invocation as Gemini's messages. A list of calls is in the order in which they were made.
func contentsOf(invocation *value.Value) (contents []*value.Value) {
	add := func(role string, content *value.Value) {
		if len(content.Get("parts").Items()) > 0 {
			contents = append(contents, content.With("role", cmp.Or(member(content, "role"), value.NewString(role))))
		}
	}
	only := func(key string, part *value.Value) *value.Value {
		return value.NewObject("parts", value.NewArray(value.NewObject(key, part)))
	}
	add("user", member(invocation, "user_content", "userContent"))
	between := member(invocation, "intermediate_data", "intermediateData")
	results := slices.Clone(member(between, "tool_responses", "toolResponses").Items())
	for _, call := range member(between, "tool_uses", "toolUses").Items() {
		add("model", only("functionCall", &call))
		answers := func(result value.Value) bool {
			return written(result.Get("id")) == written(call.Get("id")) && result.Get("name").Str() == call.Get("name").Str()
		}
		if at := slices.IndexFunc(results, answers); at >= 0 {
			add("user", only("functionResponse", &results[at]))
			results = slices.Delete(results, at, at+1)
		}
	}
	for _, event := range member(between, "invocation_events", "invocationEvents").Items() {
		add("model", event.Get("content"))
	}
	add("model", member(invocation, "final_response", "finalResponse"))
	return contents
}
