package provider

import (
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/protocol/refusal"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Refusals returns what the provider is known to refuse in the tools that a request offers.
func (p *Provider) Refusals(codec wire.Codec, request *value.Value) []refusal.Refusal {
	tools := codec.Offered(request)
	for i := range tools {
		tools[i].Parameters = schema.Normalise(tools[i].Parameters)
	}
	return refusal.Find(p.Name, tools)
}

// schemaRemedy points to lint only if lint finds something in the request that was refused.
func (c *Client) schemaRemedy(request string) string {
	sent, _ := value.ParseLenient(request) // one that cannot be read offers nothing
	found := c.model.Provider.Refusals(c.codec, sent)
	if len(found) == 0 {
		return "a tool's schema was refused: change what that message names, or record with `--mode prompted`, which sends the schemas as text"
	}
	command := "callpact lint --provider " + c.model.Provider.Name
	if found[0].Kind == refusal.Strict {
		command += " --mode constrained"
	}
	return fmt.Sprintf("%s: `%s` shows what to change", c.printable(found[0].Message), command)
}
