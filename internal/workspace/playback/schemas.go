package playback

import "github.com/callpact/callpact/internal/format/suite"

// RequireSchemas refuses a Completed suite of an agent that has a contract on a tool whose schema nothing states.
func RequireSchemas(s *suite.Suite) error {
	for _, tool := range s.Tools {
		if s.Partial && tool.Parameters == nil && s.Recorded[tool.Name] == nil {
			return tool.Spot.Errorf("the schema of %s is only in the agent, so any arguments would pass; record the agent, state the tool's `parameters`, or use `tools_from`", tool.Name)
		}
	}
	return nil
}
