package playback

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Offered collects the tools that an agent's requests offer. It is safe for many goroutines.
type Offered struct {
	mutex sync.Mutex
	// byName holds each tool's versions, by the fingerprint of their schemas.
	byName map[string]map[string]conversation.Tool
}

// Add takes in a conversation's offers.
func (o *Offered) Add(talk *conversation.Conversation) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byName == nil {
		o.byName = map[string]map[string]conversation.Tool{}
	}
	var last *conversation.Reply
	for _, e := range talk.Events {
		if e.Reply == nil || e.Reply == last {
			continue
		}
		last = e.Reply
		for _, tool := range e.Reply.Offered {
			if o.byName[tool.Name] == nil {
				o.byName[tool.Name] = map[string]conversation.Tool{}
			}
			o.byName[tool.Name][tool.Parameters.Fingerprint()] = tool
		}
	}
}

func (o *Offered) names() []string { return slices.Sorted(maps.Keys(o.byName)) }

// versions returns a tool's versions in a fixed order.
func (o *Offered) versions(name string) (tools []conversation.Tool) {
	for _, fingerprint := range slices.Sorted(maps.Keys(o.byName[name])) {
		tools = append(tools, o.byName[name][fingerprint])
	}
	return tools
}

// Tools returns one version of each tool, in order of name.
func (o *Offered) Tools() (tools []conversation.Tool) {
	for _, name := range o.names() {
		tools = append(tools, o.versions(name)[0])
	}
	return tools
}

// AnyVersion returns a tool that takes whatever one of its recorded versions takes.
func (o *Offered) AnyVersion(name string) conversation.Tool {
	versions := o.versions(name)
	if len(versions) == 0 {
		return conversation.Tool{}
	}
	var schemas []*value.Value
	for i, tool := range versions {
		if len(versions) == 1 || !tool.Parameters.Is(value.Object) {
			return tool
		}
		// With an id of its own, each keeps the meaning of its references.
		schemas = append(schemas, tool.Parameters.With("$id", value.NewString("urn:callpact:version:"+strconv.Itoa(i))))
	}
	tool := versions[len(versions)-1]
	tool.Parameters = value.NewObject("anyOf", schemas)
	return tool
}

// Check reports each tool that an agent's suite names and no request offers, and each field that no
// version of its tool's schema declares.
func (o *Offered) Check(s *suite.Suite) error {
	if o.byName == nil || s.Mode == suite.Prompted { // whose tools are only in the prompt's text
		return nil
	}
	var faults source.Errors
	if spot, needsCalls := firstNeedOfCalls(s); needsCalls && s.Partial && len(o.byName) == 0 {
		return spot.Errorf("no recorded request of the agent offers any tool, so this can never apply; " +
			"let the agent use native tool calls, or remove it")
	}
	for _, use := range s.ToolUses {
		if s.Partial && o.byName[use.Name] == nil {
			hint := suggest.HintOrList(use.Name, o.names())
			fault := use.Spot.Errorf("no recorded request of the agent offers a tool %q%s", use.Name, hint)
			faults = append(faults, fault)
		}
	}
	for _, tool := range s.Tools {
		faults.Add(o.checkFields(s, tool), tool.Spot)
	}
	if s.Partial {
		o.checkReach(s, &faults)
	}
	return faults.Err()
}

// checkFields is content if one version of a tool declares all the fields that its rules name.
func (o *Offered) checkFields(s *suite.Suite, tool *contract.Tool) (fault error) {
	for _, version := range o.versions(tool.Name) {
		// A schema that cannot be compiled declares nothing, and is reported where it is called.
		compiled, _ := judge.Compile(version, s.Formats)
		fault = tool.CheckFields(compiled)
		if fault == nil {
			return nil
		}
	}
	return fault
}

// checkReach reports each suite-wide rule whose glob or field fits nothing that was offered.
func (o *Offered) checkReach(s *suite.Suite, faults *source.Errors) {
	names := o.names()
	for _, rule := range s.Rules {
		for _, pattern := range rule.Tools {
			fits := func(name string) bool { return glob.Fits(pattern, name) }
			if glob.IsPattern(pattern) && !slices.ContainsFunc(names, fits) {
				hint := suggest.HintOrList(pattern, names)
				fault := rule.Spot.Errorf("%q matches no tool that a recorded request offers%s", pattern, hint)
				*faults = append(*faults, fault)
			}
		}
		faults.Add(rule.CheckReach(o.schemas(s)), rule.Spot)
	}
}

// schemas returns each tool's schema, or nil where it has several versions.
func (o *Offered) schemas(s *suite.Suite) map[string]*schema.Schema {
	schemas := map[string]*schema.Schema{}
	for _, tool := range o.Tools() {
		schemas[tool.Name] = nil
		if o.Agree(tool.Name) {
			schemas[tool.Name], _ = judge.Compile(tool, s.Formats)
		}
	}
	return schemas
}

// Agree reports whether all requests that offer a tool give it the same schema.
func (o *Offered) Agree(name string) bool { return len(o.byName[name]) == 1 }

// firstNeedOfCalls returns the place of a suite-wide rule or a `never`, which hold for nothing without calls.
func firstNeedOfCalls(s *suite.Suite) (_ source.Spot, found bool) {
	if len(s.Rules) > 0 {
		return s.Rules[0].Spot, true
	}
	for i := range s.Cases {
		for _, e := range s.Cases[i].Expect.All() {
			if len(e.Never) > 0 {
				return e.Spot, true
			}
		}
	}
	return source.Spot{}, false
}
