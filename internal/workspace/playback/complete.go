package playback

import (
	"maps"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Completed returns a suite with the schemas that only its recordings hold, for calls that come without their request.
// An error means that a recording cannot be used, or that the suite misspells a keyword or names what no recording offers.
func Completed(s *suite.Suite) (*suite.Suite, error) {
	if err := s.Misspelt.Err(); err != nil || !reliesOnRequests(s) {
		return s, err
	}
	var offered Offered
	if err := EachOf(s, func(_ *Run, _ Slot, played *Played) { offered.Add(played.Verdict.Conversation) }); err != nil {
		return nil, err
	}
	completed := *s
	completed.Recorded = map[string]*conversation.Tool{}
	for name := range offered.byName {
		if s.Partial || s.Tool(name) != nil && s.Tool(name).Parameters == nil {
			completed.Recorded[name] = new(offered.AnyVersion(name))
		}
	}
	return &completed, offered.Check(s)
}

// reliesOnRequests reports whether some tool's schema is known only from the requests that offered it.
func reliesOnRequests(s *suite.Suite) bool {
	return s.Partial || slices.ContainsFunc(s.Tools, func(tool *contract.Tool) bool { return tool.Parameters == nil })
}

// AnyVersion returns a tool that takes whatever one of its recorded versions takes.
func (o *Offered) AnyVersion(name string) conversation.Tool {
	var tool conversation.Tool
	if o.byName[name] == nil {
		return tool
	}
	var schemas []*value.Value
	for i, fingerprint := range slices.Sorted(maps.Keys(o.byName[name])) {
		if tool = o.byName[name][fingerprint]; o.Agree(name) || !tool.Parameters.Is(value.Object) {
			return tool
		}
		// With an id of its own, each keeps the meaning of its references.
		schemas = append(schemas, tool.Parameters.With("$id", value.NewString("urn:callpact:version:"+strconv.Itoa(i))))
	}
	tool.Parameters = value.NewObject("anyOf", schemas)
	return tool
}
