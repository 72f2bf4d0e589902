package conversation

import "strings"

// Part is one piece of a user's message: a text, or an image.
type Part struct {
	Text string
	// Image is a data or http(s) URL, and Detail OpenAI's setting for it.
	Image, Detail string
}

// Progress follows a conversation through the turns that a case gives its user.
type Progress struct {
	Turns []string
	// Reached is the turn under way, counted from 0.
	Reached int

	messages int
	said     string
}

// See takes what a model is about to answer, and reports whether the user's next turn has begun.
// An agent may wrap that turn in words of its own.
func (p *Progress) See(messages []Event) bool {
	var said []string
	for i := len(messages) - 1; i >= 0 && (messages[i].Kind == User || messages[i].Kind == System); i-- {
		if messages[i].Kind == User {
			said = append(said, messages[i].Text)
		}
	}
	text := squeezed(strings.Join(said, " "))
	isFirst := p.messages == 0
	isRetry := p.messages == len(messages) && p.said == text
	p.messages, p.said = len(messages), text
	if isFirst || isRetry || said == nil || p.Reached+1 >= len(p.Turns) {
		return false
	}
	current := squeezed(p.Turns[p.Reached])
	next := squeezed(p.Turns[p.Reached+1])
	if !strings.Contains(next, current) {
		text = strings.Replace(text, current, "", 1) // a further step on the same turn may quote it
	}
	if !strings.Contains(text, next) {
		return false
	}
	p.Reached++
	return true
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// MarkTurns gives each reply the user's turn that it belongs to.
func (c *Conversation) MarkTurns(turns []string) {
	progress := Progress{Turns: turns}
	for i := 0; i < len(c.Events) && len(turns) > 1; i++ {
		if e := &c.Events[i]; e.Kind == Assistant && !e.History {
			progress.See(c.Events[:i])
			e.UserTurn = progress.Reached
		}
	}
}

// AtTurn returns one reply, counted from 1, with its results, and with all that came before it as history.
func (c *Conversation) AtTurn(turn int) *Conversation {
	cut := &Conversation{ID: c.ID, Place: c.Place, Logged: c.Logged}
	for _, e := range c.Events {
		if e.Turn > turn && e.Kind != ToolResult {
			break
		}
		e.History = e.Kind == Assistant && (e.History || e.Turn < turn)
		cut.Add(e)
	}
	return cut
}
