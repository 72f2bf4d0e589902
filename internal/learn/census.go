package learn

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// census sums the observations. Support is counted in conversations, so that one long loop proves nothing.
type census struct {
	conversations, calls int
	count                map[fact]int
	tools                map[string]*tool
	known                *contract.Contract
	// byKind holds the facts in order, once settled.
	byKind map[factKind][]fact
}

// tool is what is known of one tool.
type tool struct {
	name string
	// descriptions and schemas are the versions that requests offered, and arguments what calls gave.
	descriptions, schemas map[string]bool
	arguments             shape

	// parameters is nil where the versions disagree, or if there is none and nothing to infer one from.
	parameters       *value.Value
	declared         *schema.Schema
	inferred, writes bool
}

func takeCensus(conversations Source, known *contract.Contract) (*census, error) {
	c := &census{count: map[fact]int{}, tools: map[string]*tool{}, known: known}
	var mutex sync.Mutex
	err := conversations(func(talk *conversation.Conversation) {
		found := observe(talk, known)
		mutex.Lock()
		defer mutex.Unlock()
		c.add(found)
	})
	if err != nil {
		return nil, err
	}
	if c.calls == 0 {
		return nil, errors.New("the conversations hold no call that succeeded, so there is nothing to learn from; " +
			"give logs in which a model calls tools")
	}
	c.settle()
	return c, nil
}

func (c *census) tool(name string) *tool {
	if c.tools[name] == nil {
		name = strings.Clone(name)
		c.tools[name] = &tool{name: name, descriptions: map[string]bool{}, schemas: map[string]bool{}}
	}
	return c.tools[name]
}

// add keeps no part of the conversation's text, which is far larger than what it shows.
func (c *census) add(o *observation) {
	c.conversations++
	c.calls += len(o.calls)
	for f := range o.facts {
		// A map takes the key anew on every assignment.
		c.count[fact{f.kind, intern(f.tool), intern(f.field), intern(f.key), intern(f.about), intern(f.is)}]++
	}
	for _, offered := range o.offered {
		t := c.tool(offered.Name)
		if !t.descriptions[offered.Description] && len(t.descriptions) < 2 {
			t.descriptions[strings.Clone(offered.Description)] = true
		}
		if offered.Parameters.Given() {
			t.addSchema(offered.Parameters)
		}
	}
	for _, call := range o.calls {
		c.tool(call.Tool).arguments.add(call.Arguments)
	}
}

func intern(text string) string { return unique.Make(text).Value() }

// addSchema keeps each spelling of one schema, and no more once two disagree.
func (t *tool) addSchema(parameters *value.Value) {
	text := parameters.Text
	if text == "" {
		text = parameters.JSON()
	}
	if _, met := t.schemas[text]; met || t.schemas[""] {
		return
	}
	for other := range t.schemas {
		if first, _ := value.ParseLenient(other); !value.Equal(first, parameters) {
			t.schemas = map[string]bool{"": true}
			return
		}
	}
	t.schemas[strings.Clone(text)] = true
}

func (c *census) settle() {
	c.byKind = map[factKind][]fact{}
	for _, f := range slices.SortedFunc(maps.Keys(c.count), fact.compare) {
		c.byKind[f.kind] = append(c.byKind[f.kind], f)
	}
	for _, declared := range c.known.Tools {
		c.tool(declared.Name)
	}
	for _, t := range c.tools {
		t.settleSchema(c.known.Tool(t.name), c.support(t.name))
		t.writes = c.writes(t.name)
	}
	c.guessUnseenWriters()
}

// guessUnseenWriters takes a tool that never succeeded for a change, if its name is no look-up's and it takes an
// identifier that a change was given.
func (c *census) guessUnseenWriters() {
	for _, t := range c.tools {
		if c.support(t.name) > 0 || t.declared == nil || naming.Reads(t.name) || c.known.Tool(t.name) != nil {
			continue
		}
		isShared := func(f fact) bool { return c.support(f.tool) > 0 && c.tools[f.tool].writes && t.has(f.field) }
		t.writes = t.writes || slices.ContainsFunc(c.byKind[gave], isShared)
	}
}

func (t *tool) settleSchema(declared *contract.Tool, support int) {
	switch {
	case declared != nil && declared.Parameters != nil:
		t.parameters = declared.Parameters
	case len(t.schemas) > 0:
		t.parameters, _ = value.Parse(slices.Min(slices.Collect(maps.Keys(t.schemas))))
	case support > 0:
		t.parameters = t.arguments.schema(support >= fewConversations)
		t.inferred = true
	}
	t.declared, _ = judge.Compile(conversation.Tool{Parameters: t.parameters}, true)
	if t.declared == nil {
		t.parameters = nil
	}
}

// has reports whether a rule may name that argument.
func (t *tool) has(field string) bool {
	return t.declared == nil || t.declared.Names(strings.Split(field, "."))
}

func (c *census) support(tool string) int { return c.count[fact{kind: called, tool: tool}] }

// writes infers whether a tool changes something. What its results show decides, and its name only where they show
// nothing.
func (c *census) writes(name string) bool {
	if declared := c.known.Tool(name); declared != nil && declared.Writes != nil {
		return *declared.Writes
	}
	signs := func(kind factKind) int { return c.count[fact{kind: kind, tool: name}] }
	switch support := c.support(name); {
	case naming.Reads(name):
		// A look-up often shows what something else has changed.
		return 4*signs(changed) > 3*support && signs(changed) > signs(informed)
	case 4*signs(changed) > support && signs(changed) >= signs(informed):
		return true
	case 2*(signs(changed)+signs(created)+signs(acknowledged)) > support:
		return true
	}
	return naming.Writes(name)
}

func (c *census) sortedTools() []*tool {
	return slices.SortedFunc(maps.Values(c.tools), func(a, b *tool) int { return cmp.Compare(a.name, b.name) })
}
