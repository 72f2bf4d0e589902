package judge

import (
	"fmt"
	"slices"
	"strings"
	"sync"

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

// offerOf lets the request decide which tools there are. Where it has none, the suite's list stands in,
// but for a log only if that list is more than names for rules to hang on.
func (j *Judge) offerOf(name string, reply *conversation.Reply) offer {
	o := offer{declared: j.contract.Tool(name), strict: reply.Strict}
	if i := slices.IndexFunc(reply.Offered, func(tool conversation.Tool) bool { return tool.Name == name }); i >= 0 {
		o.requested, o.known, o.strict = &reply.Offered[i], true, o.strict || reply.Offered[i].Strict
	} else if recorded := j.contract.Recorded[name]; recorded != nil && len(reply.Offered) == 0 {
		o.requested, o.known = recorded, true
	} else if len(reply.Offered) == 0 {
		describes := func(tool *contract.Tool) bool { return tool != nil && tool.Parameters != nil }
		isLogged := j.verdict.Conversation.Logged || j.contract.Open && len(j.contract.Rules) > 0
		o.undescribed = isLogged && !describes(o.declared) && (j.contract.Partial || !slices.ContainsFunc(j.contract.Tools, describes))
		o.known = o.declared != nil || o.undescribed
	}
	return o
}

func (j *Judge) namesOnOffer(reply *conversation.Reply) (names []string) {
	for _, tool := range reply.Offered {
		names = append(names, tool.Name)
	}
	if names == nil {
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
		both[0], both[1].spot = statedSchema{tool.Schema, tool.SchemaSpot()}, tool.Spot
		if o.strict {
			both[0].Schema, err = tool.NullableSchema(formats)
		}
	}
	if err == nil && o.requested != nil && (o.declared == nil || !value.Equal(o.requested.Parameters, o.declared.Parameters)) {
		both[1].Schema, err = Compile(*o.requested, formats)
	}
	return both, err
}

// Compile compiles the schema that a request gave a tool.
func Compile(tool conversation.Tool, formats bool) (*schema.Schema, error) {
	if !tool.Parameters.Given() {
		return nil, nil
	}
	key := compiledKey{tool.Parameters.Text, formats}
	if tool.Parameters.Kind != value.Object || key.text == "" {
		key.text = tool.Parameters.JSON()
	}
	if known := compiled.get(key); known != nil {
		return known, nil
	}
	// Parsed anew: the cache must not keep the whole request alive, and an envelope is read leniently.
	key.text = strings.Clone(key.text)
	doc, err := value.Parse(tool.Parameters.JSON())
	var fresh *schema.Schema
	if err == nil {
		fresh, err = schema.Compile(doc, schema.Options{Formats: formats})
	}
	if err != nil {
		return nil, fmt.Errorf("the request's schema for %s cannot be used: %w", value.Quote(tool.Name), err)
	}
	compiled.put(key, fresh)
	return fresh, nil
}

type compiledKey struct {
	text    string
	formats bool
}

// schemaCache spares requests that repeat a schema from compiling it. It is emptied when full,
// so that memory stays flat over any amount of traffic.
type schemaCache struct {
	mutex   sync.Mutex
	schemas map[compiledKey]*schema.Schema
	bytes   int
}

var compiled schemaCache

func (c *schemaCache) get(key compiledKey) *schema.Schema {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.schemas[key]
}

func (c *schemaCache) put(key compiledKey, s *schema.Schema) {
	const textBytes = 128 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bytes += len(key.text); c.schemas == nil || c.bytes > textBytes {
		c.schemas, c.bytes = map[compiledKey]*schema.Schema{}, len(key.text)
	}
	c.schemas[key] = s
}
