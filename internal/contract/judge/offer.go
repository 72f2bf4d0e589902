package judge

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// offer is what the request and the suite say of a called tool. Either may be nil.
type offer struct {
	requested                  *conversation.Tool
	declared                   *contract.Tool
	known, undescribed, strict bool
}

// offerOf lets the request decide which tools there are. Where it has none, the suite's list stands in.
func (j *Judge) offerOf(call *conversation.Call, reply *conversation.Reply) offer {
	name := call.Tool
	o := offer{declared: j.contract.Tool(name), strict: j.wasStrict(reply)}
	o.requested = call.Among(reply.Offered)
	switch {
	case o.requested != nil:
		o.known = true
		o.strict = o.strict || o.requested.Strict
	case len(reply.Offered) > 0:
	case j.contract.Recorded[name] != nil:
		o.requested = j.contract.Recorded[name]
		o.known = true
	default:
		o.undescribed = !hasSchema(o.declared) && j.admitsUnlisted()
		o.known = o.declared != nil || o.undescribed
	}
	return o
}

// wasStrict reports whether the provider enforced the schemas. Only a recording says so itself.
func (j *Judge) wasStrict(reply *conversation.Reply) bool {
	return reply.Strict || j.contract.Constrained && (j.live || j.verdict.Conversation.Logged)
}

// admitsUnlisted reports whether the suite's tools are only names for rules to hang on, so that there may be others.
func (j *Judge) admitsUnlisted() bool {
	c := j.contract
	// A live program is the agent itself, whose recordings show all its tools.
	isForeign := j.verdict.Conversation.Logged || j.live && !c.Partial
	if !isForeign && (!c.Open || len(c.Rules) == 0) {
		return false
	}
	return c.Partial || !slices.ContainsFunc(c.Tools, hasSchema)
}

func hasSchema(tool *contract.Tool) bool { return tool != nil && tool.Parameters != nil }

func (j *Judge) namesOnOffer(reply *conversation.Reply) (names []string) {
	for _, tool := range reply.Offered {
		if !tool.Withdrawn {
			names = append(names, conversation.Qualified(tool.Namespace, tool.Name))
		}
	}
	if len(reply.Offered) == 0 {
		return j.contract.ToolNames()
	}
	return names
}

type statedSchema struct {
	*schema.Schema
	spot source.Spot
}

// schemas returns the suite's and the request's, both of which must hold.
func (o offer) schemas(formats bool) (both [2]statedSchema, err error) {
	if tool := o.declared; tool != nil {
		both[0] = statedSchema{tool.Schema, tool.SchemaSpot()}
		both[1].spot = tool.Spot
		if o.strict {
			both[0].Schema, err = tool.NullableSchema(formats)
		}
	}
	if err != nil || o.requested == nil {
		return both, err
	}
	if o.declared == nil || !value.Equal(o.requested.Parameters, o.declared.Parameters) {
		both[1].Schema, err = Compile(*o.requested, formats)
	}
	return both, err
}
