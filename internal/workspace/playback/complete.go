package playback

import (
	"slices"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Completed returns a suite with the schemas that only its recordings hold, for calls that come without their request.
// An error means that a recording cannot be used, or that the suite misspells a keyword or names what no recording
// offers.
func Completed(s *suite.Suite) (*suite.Suite, error) {
	if err := s.Misspelt.Err(); err != nil || !reliesOnRequests(s) {
		return s, err
	}
	var offered Offered
	collect := func(_ *Run, _ Slot, played *Played) { offered.Add(played.Verdict.Conversation) }
	if err := EachOf(s, collect); err != nil {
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

// RequireSchemas refuses a Completed suite of an agent that has a contract on a tool whose schema nothing states.
func RequireSchemas(s *suite.Suite) error {
	for _, tool := range s.Tools {
		if s.Partial && tool.Parameters == nil && s.Recorded[tool.Name] == nil {
			return tool.Spot.Errorf("the schema of %s is only in the agent, so any arguments would pass; "+
				"record the agent, state the tool's `parameters`, or use `tools_from`", tool.Name)
		}
	}
	return nil
}
