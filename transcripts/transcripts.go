// Package transcripts reads what was recorded, and imports what other programs kept.
package transcripts

import (
	"path/filepath"

	"github.com/callpact/callpact/internal/format/transcript"
)

// Exchange is one request to a model, and its response.
type Exchange struct {
	// Protocol is openai-chat, openai-responses, anthropic, gemini or ollama.
	Protocol string
	// Request is JSON, rebuilt from the transcript and its context.
	Request string
	Status  int
	// Body is the response's exact bytes, secrets aside.
	Body string
}

// Read returns the exchanges in a file transcripts/SUITE/MODEL/CASE.json, in order.
func Read(path string) ([]Exchange, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	run := filepath.Dir(absolute)
	store := &transcript.Store{Dir: filepath.Dir(run), Name: filepath.ToSlash(filepath.Join(path, "..", ".."))}
	t, err := store.Load(filepath.Base(run), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	exchanges := make([]Exchange, len(t.Turns))
	for i, turn := range t.Turns {
		exchanges[i] = Exchange{turn.Context.Protocol, t.Request(i).JSON(), turn.Status, turn.Body}
	}
	return exchanges, nil
}
