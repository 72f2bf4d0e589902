package suite

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
)

func TestFaultsInCasesSayWhatToDo(t *testing.T) {
	const direct, agent = "tools: [{name: refund, parameters: {properties: {cents: {}}}}, {name: look}]\n", "agent: [a]\n"
	for _, each := range [][3]string{
		{direct, "prompt: p, turns: [q]", "make the prompt the first turn"},
		{direct, "turns: []", "a list of turns"},
		{direct, "turns: [{expect: {}}]", "has no `user`"},
		{direct, "turns: [{user: a, expect: {never: [refnud]}}]", `did you mean "refund"`},
		{direct, "prompt: p, expect: {never: ['x*']}", "matches no tool"},
		{direct, "prompt: p, expect: {never: [look], tools: [look]}", "both wants a call and rules it out"},
		{direct, "prompt: p, tools: [lok]", `did you mean "look"`},
		{direct, "prompt: p, tools: [look, look]", "twice"},
		{direct, "prompt: p, tools: [look], expect: {tools: [refund]}", "does not offer"},
		{direct, "prompt: p, tools: [{name: refund, rules: [{require: [cent]}]}]", `has no field "cent"`},
		{direct, "prompt: p, expect: {arguments: {refund: {cents: {$between: [5, 1]}}}}", "the least first"},
		{direct, "prompt: p, expect: {arguments: {refund: {cents: {$one_of: 1}}}}", "make it a list"},
		{direct, "prompt: p, expect: {arguments: {refund: {$one_of: [{cent: 1}]}}}", `has no field "cent"`},
		{direct, "prompt: p, expect: {answer: {$matches: '('}}", "RE2"},
		{direct, "prompt: [{image_url: none.png}]", "there is no file none.png"},
		{direct, "prompt: [{type: image_url}]", "has no `image_url`"},
		{direct + "answer: {schema: {properties: {ok: {}}}}\n", "prompt: p, expect: {answer: {okk: 1}}", `the answer has no field "okk"`},
		{direct + "answer: {rules: [{at_most: 1}]}\n", "prompt: p", "not an answer"},
		{agent, `turns: ["a\nb"]`, "as one line"},
		{agent, "prompt: p, tools: [look]", "no effect beside `agent`"},
		{agent, "prompt: [{image_url: 'data:image/png;base64,QUJD'}]", "only text"},
	} {
		text := "callpact: 1\n" + each[0] + "cases: [{id: c, " + each[1] + "}]"
		if _, err := Parse(&source.File{Name: "s", Text: text}, t.TempDir()); err == nil || !strings.Contains(err.Error(), each[2]) {
			t.Errorf("%s gives %v, want %s", each[1], err, each[2])
		}
	}
}
