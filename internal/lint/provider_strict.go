package lint

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/refusal"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// constraints are the keywords that a strict subset may lack.
const constraints wordList = `contains dependencies dependentRequired dependentSchemas exclusiveMaximum exclusiveMinimum format if
	maxItems maxLength maxProperties maximum minItems minLength minProperties minimum multipleOf not pattern
	patternProperties prefixItems propertyNames uniqueItems`

func checkProviderStrict(t *subject) {
	t.reportRefusals(refusal.Strict)
	for _, p := range t.targets {
		switch {
		case !p.in(suite.Constrained):
		case p.Constrained == "":
			t.report(t.Spot, "", "use native mode with it", "%s cannot enforce the schema of %s", p.Name, t.Name)
		case p.Constrained == wire.StrictTools:
			checkStrictKeywords(t, p)
		}
	}
}

// checkStrictKeywords compares the schema with the one that the provider's codec would send,
// so that lint and `record` cannot differ on what is enforced.
func checkStrictKeywords(t *subject, p target) {
	codec := protocol.ByName(p.Protocol)
	request := codec.Envelope(
		wire.Setup{Style: wire.StrictTools, Tools: []conversation.Tool{{Name: t.Name, Parameters: t.normalised}}},
	)
	type use struct{ path, keyword string }
	enforced := map[use]bool{}
	for _, sent := range codec.Offered(request) {
		walk(sent.Parameters, func(path string, subschema *value.Value) {
			for _, key := range subschema.Keys() {
				enforced[use{path, key}] = true
			}
		})
	}
	walk(t.normalised, func(path string, subschema *value.Value) {
		keys := keysWhere(subschema, func(key string) bool {
			isRefused := key == "pattern" && p.Name != "anthropic" && refusal.HasLookaround(subschema.Get(key).Str())
			return constraints.has(key) && !enforced[use{path, key}] && !isRefused
		})
		if keys != nil {
			t.report(
				t.spot(subschema.Get(keys[0])),
				path,
				"say it in the description, as callpact does when it records, and check it in the tool",
				"%s does not enforce %s of %s in strict mode",
				p.Name,
				quoted(keys),
				t.label(path),
			)
		}
	})
}
