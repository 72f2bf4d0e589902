package transcript

import (
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// credentials returns those outside the conversation: in someone else's requests, a service's answers, and a log.
func (t *Transcript) credentials(record redact.Record) (secrets []string) {
	for _, turn := range t.Turns {
		if turn.Context.Suite == nil {
			secrets = append(secrets, redact.Credentials(turn.Context.Request)...)
		}
		if t.Origin == Imported { // a logger may have added to the response
			response := redact.Record{IsLog: true, Said: record.Said}
			secrets = append(secrets, response.Credentials(turn.Body)...)
		}
	}
	for _, o := range t.Others {
		found := append(record.Credentials(o.Path), record.Credentials(o.Body)...)
		for _, name := range o.headerNames() {
			for _, text := range o.Header[name] {
				found = append(found, record.Credentials(text)...)
			}
		}
		for _, secret := range found {
			if !t.TaskSays(secret) {
				secrets = append(secrets, secret)
			}
		}
	}
	return append(secrets, record.Credentials(t.Log)...)
}

// TaskSays reports whether the case itself has a text. A replay gives the agent that again, so it must stay.
func (t *Transcript) TaskSays(text string) bool { return strings.Contains(t.Task.JSON(), text) }

// dropCredentials takes from their places those that are too short to be known by their text.
func (t *Transcript) dropCredentials(record redact.Record) {
	for i := range t.Others {
		o := &t.Others[i]
		o.Path = record.Without(o.Path)
		o.Body = record.Without(o.Body)
		for _, texts := range o.Header {
			for j, text := range texts {
				texts[j] = record.Without(text)
			}
		}
	}
	t.Log = record.Without(t.Log)
}

// withoutCredentials leaves a context of callpact's own, which has none.
func (c *Context) withoutCredentials() *Context {
	if c.Suite != nil {
		return c
	}
	bare := *c
	bare.Request = redact.Request(c.Request)
	return &bare
}

// saidIn returns the test for a text that the conversation has, or nil without one.
// A short text counts too if the agent sent it on, since a replay must give it the same.
func (t *Transcript) saidIn(talk *conversation.Conversation) func(string) bool {
	if talk == nil {
		return nil
	}
	said := sync.OnceValue(func() string { return wordsOf(talk) })
	sent := sync.OnceValue(t.sentToOthers)
	known := map[string]bool{}
	return func(text string) bool {
		if _, asked := known[text]; !asked {
			known[text] = holds(said(), text) || len(text) < redact.ShortestSecret && holds(sent(), text)
		}
		return known[text]
	}
}

func holds(words, text string) bool {
	quoted := value.Quote(text)
	return strings.Contains(words, text) || strings.Contains(words, quoted[1:len(quoted)-1])
}

func (t *Transcript) sentToOthers() string {
	var sent strings.Builder
	for _, o := range t.Others {
		sent.WriteString(o.Path + o.Query.JSON() + o.Request.JSON())
	}
	return sent.String()
}

// wordsOf returns all that a model was shown or wrote.
func wordsOf(talk *conversation.Conversation) string {
	var words strings.Builder
	described := map[string]bool{}
	for _, e := range talk.Events {
		words.WriteString(e.Text + "\n" + e.Result.Value().JSON())
		for _, call := range e.Calls {
			words.WriteString(call.Raw + call.Arguments.JSON())
		}
		if e.Reply == nil {
			continue
		}
		for _, tool := range e.Reply.Offered {
			if !described[tool.Name] {
				words.WriteString(tool.Description + tool.Parameters.JSON())
			}
			described[tool.Name] = true
		}
	}
	return words.String()
}
