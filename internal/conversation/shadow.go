package conversation

// Turns are replies that follow one another. First counts from 1.
type Turns struct{ First, Count int }

// IsShadow reports whether the event is what a model would have answered in another's place. It is judged,
// but the conversation goes on from the other's reply, so it is no history for what follows.
func (e *Event) IsShadow() bool { return e.Reply != nil && e.Reply.Shadows.Count > 0 }
