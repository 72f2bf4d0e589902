// Package journal writes the log of a gateway or a guard: a line for each reply, as `check` reads it.
package journal

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Journal is such a file. It is safe for many goroutines, and for many programs that append to one.
type Journal struct {
	file *os.File
	// secrets are those of the environment.
	secrets []string
}

// Open returns a journal that appends to a file, which only its owner can read. Without a path it is nil.
func Open(path string) (*Journal, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("the log cannot be written: %w; name a file in a folder that exists", err)
	}
	return &Journal{file, redact.Environment()}, nil
}

// Close closes the file. The journal may be nil.
func (j *Journal) Close() error {
	if j == nil {
		return nil
	}
	return j.file.Close()
}

// What was done about a reply.
const (
	Passed  = "passed"
	Refused = "refused"
	// Observed is for one that would have been refused.
	Observed = "observed"
	// Failed is for a response that was an error, or was cut off.
	Failed = "failed"
)

// Entry is one reply, with what was done about it.
type Entry struct {
	wire.Exchange
	// Conversation is set where the request may not hold all of that.
	Conversation string
	// Attempt counts from 1 within one request of a client.
	Attempt int
	Outcome string
	// HasCallsInText says that the reply, or any of its conversation, writes calls into its prose.
	HasCallsInText bool
	// Hide has the suite's patterns and the request's credentials.
	Hide *redact.Redactor
}

// Write appends a line.
func (j *Journal) Write(e Entry) error {
	hide := e.Hide.With(slices.Concat(j.secrets, redact.Credentials(e.Request)))
	// Numbers keep two secrets apart, so that a rule can still compare them.
	numbering := hide.Numbering(redact.Bracketed, "")
	request := numbering.Value(redact.Request(e.Request))
	body := value.NewString(numbering.Body(e.Body))
	line := value.NewObject(
		"time", time.Now().UTC().Format(time.RFC3339Nano),
		"model", value.UnlessZero(hide.Text(e.Model)),
		"attempt", e.Attempt,
		"outcome", e.Outcome,
		"request", request,
	)
	if e.Conversation != "" {
		line = line.With("conversation_id", value.NewString(nameOf(e.Conversation, hide)))
	}
	// `check` joins lines with a response into conversations, and reads one with a body as the gateway did.
	if e.HasCallsInText || e.Conversation == "" && e.Outcome == Failed {
		line = line.With("protocol", value.NewString(e.Codec.Name())).With("body", body)
		line = line.With("status", value.NewInt(e.Status))
	} else {
		line = line.With("response", body)
	}
	if _, err := j.file.WriteString(line.JSON() + "\n"); err != nil {
		return fmt.Errorf("a line of the log is lost: %w", err)
	}
	return nil
}

// nameOf keeps ids apart that hold a secret.
func nameOf(id string, hide *redact.Redactor) string {
	if hide.Name(id) != id {
		return "conversation-" + value.Hash(id)
	}
	return id
}
