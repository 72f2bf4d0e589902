package provider

import (
	"errors"
	"fmt"
)

const protocolResponses = "openai-responses"

// NeedsResponses reports whether an error says that the model must be asked over Responses, and not Chat Completions.
func NeedsResponses(err error) bool {
	_, ok := errors.AsType[*responsesError](err)
	return ok
}

// responsesError stops a run that cannot change its protocol.
type responsesError struct{ *FatalError }

func (e *responsesError) Unwrap() error { return e.FatalError }

// OverResponses returns the same model, under the same name, asked over Responses. It is false if the provider has no
// such choice.
func (m Model) OverResponses() (Model, bool) {
	if m.Provider.Name != nameOpenAI && m.Provider.Name != nameAzure {
		return m, false
	}
	p := *m.Provider
	p.Protocol = protocolResponses
	return Model{&p, m.Name}, true
}

func (c *Client) responsesRemedy() string {
	remedy := fmt.Sprintf("record with --model %s/%s", protocolResponses, c.model.Name)
	if c.model.Provider.Name != nameOpenAI {
		remedy += " and this server's --base-url"
	}
	if c.options.ForAgent {
		return "the agent asks over Chat Completions, and its requests are not translated: have it use the Responses API, and " + remedy
	}
	return remedy
}
