// Package mock is a model for tests. It speaks every protocol, plain and streamed, from canned answers.
//
// The answers map a part of the first user message to that conversation's turns. A turn is a step or a
// list of steps: {tool, arguments}, {tool, raw}, {text}, {status, body}, or {either: [turns]}, which takes
// each in rotation. After the last turn the model says "Done.". A key "SYSTEM / PART" also needs that system text.
package mock

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// Model is an http.Handler.
type Model struct {
	// Answers is called for each request, so that a test can change them.
	Answers func() (*value.Value, error)

	mutex    sync.Mutex
	requests []string
	rotation map[string]int
}

// New returns a model with fixed answers, given as JSON.
func New(answers string) *Model {
	return &Model{Answers: func() (*value.Value, error) { return value.Parse(answers) }}
}

// TakeRequests returns the bodies of the requests since it was last called.
func (m *Model) TakeRequests() (requests []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	requests, m.requests = m.requests, nil
	return requests
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, text, refusal := new(proxy.Requests).Read(r)
	answers, err := m.Answers()
	if refusal != nil || err != nil {
		http.Error(w, fmt.Sprint("the mock cannot answer: ", err), http.StatusNotFound)
		return
	}
	turn, serial := m.choose(answers, request, text)
	if status, ok := turn.Get("status").Int(); ok {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, turn.Get("body").JSON())
		return
	}
	rendering := request.Codec.Render(answerOf(turn, request.Request.Get("model").Str(), serial))
	if !request.Stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, rendering.Plain)
		return
	}
	w.Header().Set("Content-Type", rendering.StreamType)
	for _, frame := range rendering.Frames {
		_, _ = io.WriteString(w, frame)
		_ = http.NewResponseController(w).Flush()
	}
}

func answerOf(turn *value.Value, model string, serial int) wire.Answer {
	answer := wire.Answer{Model: model, InputTokens: 20, OutputTokens: 5, Signature: "c2lnbmVk", Cut: halves}
	if !turn.Is(value.Array) {
		turn = value.NewArray(turn)
	}
	for i, part := range turn.Kids {
		answer.Text += part.Get("text").Str()
		if part.Get("tool") == nil {
			continue
		}
		arguments := part.Get("raw").Str()
		if part.Get("raw") == nil {
			arguments = part.Get("arguments").Without().JSON()
		}
		id := fmt.Sprintf("call_%d_%d", serial, i)
		answer.Calls = append(answer.Calls, conversation.Call{ID: id, Tool: part.Get("tool").Str(), Raw: arguments})
	}
	return answer
}

func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// choose picks the turn for a request, and a number that differs every time, as a real server's ids do.
func (m *Model) choose(answers *value.Value, request wire.Exchange, text string) (turn *value.Value, serial int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests = append(m.requests, text)
	if m.rotation == nil {
		m.rotation = map[string]int{}
	}
	m.rotation[""]++
	events := wire.Messages(request.Codec, request.Request)
	system, prompt := conversation.Prompt(events)
	rotating := prompt
	for _, turns := range answers.Members() {
		part, bySystem := strings.CutPrefix(turns.Key, strings.TrimSpace(system)+" / ")
		if turn == nil && strings.Contains(prompt, part) {
			turn = turns.At(turnsSoFar(events))
			if bySystem {
				rotating = system + prompt
			}
		}
	}
	if either := turn.Get("either").Items(); len(either) > 0 {
		turn = &either[m.rotation[rotating]%len(either)]
		m.rotation[rotating]++
	}
	if turn == nil {
		turn = value.NewObject("text", "Done.")
	}
	return turn, m.rotation[""]
}

func turnsSoFar(events []conversation.Event) (turns int) {
	wasModel := false
	for _, e := range events {
		isModel := e.Kind == conversation.Assistant
		if isModel && !wasModel {
			turns++
		}
		wasModel = isModel
	}
	return turns
}
