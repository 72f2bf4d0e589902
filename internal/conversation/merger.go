package conversation

import "slices"

// Merger makes one conversation of requests, each of which may repeat what the earlier ones held.
// Threads says which requests those are.
//
// A request that extends another word for word adds what comes after that one. In any other, what is new
// is told from what is repeated by its content, since programs trim and rewrite their history.
type Merger struct {
	*Conversation
	// Complete says that every reply is given to AddReply, as in a recording. Any other is then history.
	Complete bool

	requests int
	// shown holds the latest request's messages, and known counts those that an earlier one had.
	shown []Event
	known int
	// byReply holds each request's number by the mark of its reply, and byMessages by that of its last message.
	byReply, byMessages map[Mark]int
	// callsAt has the calls of a message, under the ids that they had at first.
	callsAt map[Mark][]Call
	// contentByID has the content of each call.
	contentByID map[string]string
	systems     map[string]bool
	repeats     repeats
}

// ambiguous stands for several requests that ended alike, as those of parallel threads may.
const ambiguous = -1

// AddMessages adds what is new among a request's messages. It returns the number of the request that they extend
// word for word, counted from 1, or 0.
func (m *Merger) AddMessages(r Request) (extended int) {
	m.requests++
	m.shown = r.Messages
	marks := Marks(r.Messages)
	m.known, extended = m.findExtended(marks)
	if r.Stateful && !slices.ContainsFunc(r.Messages, func(e Event) bool { return e.Kind == Assistant }) {
		m.known, extended = 0, 0
	}
	if extended > 0 || len(m.Events) == 0 || r.Stateful {
		m.extend(marks)
	} else {
		m.addByContent(r.Messages, m.turns)
	}
	return extended
}

// AddRest adds the messages that a request has after those that it shares with a turn's. Its reply goes to Add.
func (m *Merger) AddRest(turn int, messages []Event) { m.addByContent(messages, turn) }

// AddReply adds the reply to the latest request. Call it without events where that is not known.
func (m *Merger) AddReply(reply ...Event) {
	m.Add(reply...)
	if m.byReply == nil {
		m.byReply = map[Mark]int{}
		m.byMessages = map[Mark]int{}
		m.callsAt = map[Mark][]Call{}
		m.contentByID = map[string]string{}
		m.systems = map[string]bool{}
	}
	shown := slices.Concat(m.shown, reply)
	marks := Marks(shown)
	for i, e := range shown {
		if e.Kind == System {
			m.systems[e.Text] = true
		} else if e.Calls != nil && i >= m.known {
			m.noteCalls(marks[i], e.Calls)
		}
	}
	// Where no request is missing, messages that are sent again were said again.
	if len(m.shown) > 0 && !m.Complete {
		m.byMessages[marks[len(m.shown)-1]] = m.requests
	}
	if len(marks) > 0 {
		m.noteEnd(marks[len(marks)-1])
	}
	m.shown = nil
}

func (m *Merger) noteCalls(at Mark, calls []Call) {
	m.callsAt[at] = calls
	for _, call := range calls {
		m.contentByID[call.ID] = call.Content()
	}
}

func (m *Merger) noteEnd(end Mark) {
	if m.Complete && m.byReply[end] != 0 {
		m.byReply[end] = ambiguous
	} else {
		m.byReply[end] = m.requests
	}
}

// findExtended finds the request that the messages extend, and how many of them it accounts for.
// It finds none if a later one repeats a call from elsewhere, as when agents share a history.
func (m *Merger) findExtended(marks []Mark) (known, request int) {
	replied := false
	for i, e := range slices.Backward(m.shown) {
		answered, asked := m.byReply[marks[i]], m.byMessages[marks[i]]
		switch {
		case marks[i] == noMessages || answered == ambiguous:
			return 0, 0
		case answered > 0:
			return i + 1, answered
		case asked > 0 && !replied:
			return i + 1, asked
		case asked > 0: // its reply is repeated in other words
			return 0, 0
		case slices.ContainsFunc(e.Calls, m.isKnownCall), m.Complete && e.Kind == Assistant:
			return 0, 0
		}
		replied = replied || e.Kind == Assistant
	}
	return 0, 0
}

func (m *Merger) isKnownCall(call Call) bool {
	return call.ID != "" && m.contentByID[call.ID] == call.Content()
}

// extend adds the messages after the known ones. A result gets the id that its call had at first.
func (m *Merger) extend(marks []Mark) {
	firstID := map[string]string{}
	for i, e := range m.shown {
		for j, call := range e.Calls {
			delete(firstID, call.ID)
			if first := m.callsAt[marks[i]]; i < m.known && j < len(first) {
				firstID[call.ID] = first[j].ID
			}
		}
		if id, renamed := firstID[e.CallID]; renamed && e.CallID != "" {
			e.CallID = id
		}
		e.History = e.History || m.Complete && e.Kind == Assistant
		if e.Kind == System && !m.systems[e.Text] || e.Kind != System && i >= m.known {
			m.Add(e)
		}
	}
}

// PairStrays gives a call the id of its result, where the two differ: some instrumentations log the id of a
// Responses item in the place of its call_id. The call is found by what that id stood for before, or else by order.
func (m *Merger) PairStrays(messages []Event) {
	if !mayHaveStrays(messages) {
		return
	}
	answered := map[string]bool{}
	called := map[string]bool{}
	for _, e := range messages {
		answered[e.CallID] = true
		for _, call := range e.Calls {
			called[call.ID] = true
		}
	}
	var calls []Call
	for _, e := range messages {
		if e.Kind == Assistant {
			calls = e.Calls
		}
		if e.CallID == "" || called[e.CallID] {
			continue
		}
		content := m.contentByID[e.CallID]
		fits := func(call Call) bool {
			isFree := call.ID != "" && !answered[call.ID]
			return isFree && (content == "" || content == call.Content()) && (e.Tool == "" || e.Tool == call.Tool)
		}
		if i := slices.IndexFunc(calls, fits); i >= 0 {
			calls[i].ID = e.CallID
		}
	}
}

// mayHaveStrays is false where each result has the id of the call in the same place of the reply before it.
func mayHaveStrays(messages []Event) bool {
	var due []Call
	for i := range messages {
		switch e := &messages[i]; {
		case e.Kind == Assistant:
			due = e.Calls
		case e.CallID == "":
		case len(due) == 0 || due[0].ID != e.CallID:
			return true
		default:
			due = due[1:]
		}
	}
	return false
}
