package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestEachCallFindsTheToolThatWasOnOfferThen(t *testing.T) {
	function := func(name, description string) string {
		return `{"type":"function","name":"` + name + `","description":"` + description + `","parameters":{"title":"` + description + `"}}`
	}
	call := func(id, namespace, name string) string {
		return `{"type":"function_call","call_id":"` + id + `","namespace":"` + namespace + `","name":"` + name + `","arguments":"{}"}`
	}
	update := func(change string) string { return `{"type":"configuration_update","tools":` + change + `}` }
	use := func(id, name, more string) string {
		return `{"role":"assistant","content":[{"type":"tool_use","id":"` + id + `","name":"` + name + `","input":{}` + more + `}]}`
	}
	change := func(kind, tool string) string {
		return `{"role":"system","content":[{"type":"tool_` + kind + `","tool":` + tool + `}]}`
	}
	for _, row := range []struct {
		protocol, tools string
		items           []string
		want            string
	}{
		{
			"openai-responses",
			`{"type":"namespace","name":"crm","tools":[` + function("find", "crm") + `,` + function("only", "only") + `]},` +
				`{"type":"namespace","name":"bills","tools":[` + function("find", "bills") + `]}`,
			[]string{call("a", "bills", "find"), call("b", "", "find"), call("c", "", "only"), call("d", "bills", "only")},
			"bills - only -",
		},
		{
			"openai-responses", function("pay", "old"),
			[]string{
				call("a", "", "pay"), update(`{"add":[{"definition":` + function("pay", "new") + `}]}`), call("b", "", "pay"),
				update(`{"remove":[{"type":"function","name":"pay"}]}`), call("c", "", "pay"),
			},
			"old new -",
		},
		{
			"openai-responses", function("pay", "pay") + "," + function("get", "get"),
			[]string{update(`{"replace":[{"reference":{"type":"function","name":"get"}}]}`), call("a", "", "pay"), call("b", "", "get")},
			"- get",
		},
		{
			"anthropic", `{"type":"computer_toolset_20260801","configs":{"zoom":{"enabled":false}}},{"name":"pay","description":"pay"}`,
			[]string{
				use("a", "screenshot", `,"toolset_name":"computer"`), use("b", "zoom", `,"toolset_name":"computer"`), use("c", "pay", ""),
				change("removal", `{"type":"tool_reference","name":"pay"}`), use("d", "pay", ""),
				change("addition", `{"type":"tool_definition","definition":{"name":"get","description":"get"}}`), use("e", "get", ""),
			},
			" - pay - get",
		},
	} {
		codec := ByName(row.protocol)
		request := value.MustParse(`{"tools":[` + row.tools + `],"` + codec.ItemsKey() + `":[` + strings.Join(row.items, ",") + `]}`)
		var found []string
		for _, e := range wire.Messages(codec, request) {
			for _, call := range e.Calls {
				tool := &conversation.Tool{Description: "-"}
				if offered := call.Among(codec.Offered(request)); offered != nil {
					tool = offered
				}
				found = append(found, tool.Description)
			}
		}
		if got := strings.Join(found, " "); got != row.want {
			t.Errorf("%s: got %q, want %q", row.items, got, row.want)
		}
	}
}

func TestAliasesAreAllowedAndDistinct(t *testing.T) {
	long := strings.Repeat("x", 70)
	aliases := wire.Aliases{Codec: ByName("openai-chat"), Tools: []conversation.Tool{
		{Name: "a.b"}, {Name: "a:b"}, {Name: "a_b"}, {Name: "b", Namespace: "c"}, {Name: "2fa"}, {Name: long + "1"}, {Name: long + "2"},
	}}
	for i, sent := range aliases.Sent() {
		meant, _ := aliases.Meant(sent.Name)
		if len(sent.Name) > 64 || strings.ContainsAny(sent.Name, ".:") || sent.Name[0] == '2' || meant.Name != aliases.Tools[i].Name {
			t.Errorf("%s is sent as %s, which means %s", aliases.Tools[i].Name, sent.Name, meant.Name)
		}
	}
}
