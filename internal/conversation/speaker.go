package conversation

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// summaryOpenings start the messages in which frameworks pass a model's words on under the user's role.
var summaryOpenings = []string{
	"Here is a summary of the conversation to date",                 // LangChain
	"Summary of the conversation so far:",                           // LangMem
	"Summary of conversation earlier:",                              // LangGraph's guide
	"This session is being continued from a previous conversation",  // Claude Code
	"Another language model started to solve this problem",          // Codex
	"For context, here is the conversation so far between the user", // the OpenAI Agents SDK
	"For context:[", "For context:\n[", // Google's ADK
}

// IsRelayed reports whether a user or system message holds a model's words: a summary, or a task for a sub-agent.
func (e *Event) IsRelayed() bool {
	opens := func(opening string) bool { return strings.HasPrefix(e.Text, opening) }
	return e.Relayed || slices.ContainsFunc(summaryOpenings, opens)
}

// relays reports whether a message that starts a thread, or stands for a trimmed history, is what a model wrote
// just before: an argument of a call that is still running, or most of a reply.
func (c *Conversation) relays(message string) bool {
	const recent, shortestReply = 16, 40
	calls := c.calls
	for _, e := range slices.Backward(c.Events[max(0, len(c.Events)-recent):]) {
		said := strings.TrimSpace(e.Text)
		isMost := len(said) >= shortestReply && 2*len(said) >= len(message)
		if e.Kind == Assistant && isMost && strings.Contains(message, said) {
			return true
		}
		calls -= len(e.Calls)
		for i, call := range e.Calls {
			if c.isWaiting(calls+i+1) && call.isPassedOnIn(message) {
				return true
			}
		}
	}
	return false
}

func (c *Conversation) isWaiting(call int) bool {
	for _, waiting := range slices.Backward(c.waiting) {
		if waiting.number == call {
			return !waiting.answered
		}
	}
	return false
}

func (c Call) isPassedOnIn(message string) bool {
	if parsed, err := value.Parse(message); err == nil && value.Equal(parsed, c.Arguments) {
		return true
	}
	return holdsTask(c.Arguments, strings.TrimSpace(message))
}

// holdsTask reports whether a value has a text that is the message, or a sentence within it.
func holdsTask(v *value.Value, message string) bool {
	const fewestWords = 4
	if v == nil {
		return false
	}
	task := strings.TrimSpace(v.Str())
	isSentence := strings.Count(task, " ") >= fewestWords-1
	if task != "" && task == message || isSentence && strings.Contains(message, task) {
		return true
	}
	return slices.ContainsFunc(v.Kids, func(kid value.Value) bool { return holdsTask(&kid, message) })
}
