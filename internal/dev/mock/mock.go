// Package mock is a model for tests. It speaks the five protocols, plain and streamed, from canned answers.
//
// The answers map a part of the first user message to that conversation's turns. A turn is a step or a
// list of steps: {tool, arguments}, {tool, raw}, {text}, {status, body}, or {either: [turns]}, which takes
// each in rotation. After the last turn the model says "Done.".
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

type call struct{ id, tool, arguments string }

type answer struct {
	model, text string
	calls       []call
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
	a := answer{model: request.Request.Get("model").Str()}
	if !turn.Is(value.Array) {
		turn = value.NewArray(turn)
	}
	for i, step := range turn.Kids {
		if a.text += step.Get("text").Str(); step.Get("tool") != nil {
			arguments := step.Get("raw").Str()
			if step.Get("raw") == nil {
				arguments = step.Get("arguments").Without().JSON()
			}
			a.calls = append(a.calls, call{fmt.Sprintf("call_%d_%d", serial, i), step.Get("tool").Str(), arguments})
		}
	}
	contentType, pieces := render(request.Codec.Name(), request.Stream, a)
	w.Header().Set("Content-Type", contentType)
	for _, piece := range pieces {
		if _, _ = io.WriteString(w, piece); request.Stream {
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// choose picks the turn for a request, and a number that differs every time, as a real server's ids do.
func (m *Model) choose(answers *value.Value, request wire.Exchange, text string) (turn *value.Value, serial int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.requests = append(m.requests, text); m.rotation == nil {
		m.rotation = map[string]int{}
	}
	m.rotation[""]++
	_, prompt := conversation.Prompt(wire.Messages(request.Codec, request.Request))
	for _, turns := range answers.Members() {
		if turn == nil && strings.Contains(prompt, turns.Key) {
			turn = turns.At(turnsSoFar(request))
		}
	}
	if either := turn.Get("either").Items(); len(either) > 0 {
		turn = &either[m.rotation[prompt]%len(either)]
		m.rotation[prompt]++
	}
	if turn == nil {
		turn = value.NewObject("text", "Done.")
	}
	return turn, m.rotation[""]
}

func turnsSoFar(request wire.Exchange) (turns int) {
	wasModel := false
	for _, item := range request.Request.Get(request.Codec.ItemsKey()).Items() {
		role := item.Get("role").Str()
		isModel := role == "assistant" || role == "model" || item.Get("type").Str() == "function_call"
		if isModel && !wasModel {
			turns++
		}
		wasModel = isModel
	}
	return turns
}
