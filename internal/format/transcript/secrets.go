package transcript

import (
	"os"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
)

// credentials returns those in the bodies of someone else's requests.
func (t *Transcript) credentials() (secrets []string) {
	for _, turn := range t.Turns {
		if turn.Context.Suite == nil {
			secrets = append(secrets, redact.Credentials(turn.Context.Request)...)
		}
	}
	if t.Log != "" {
		record, _ := value.ParseLenient(t.Log)
		secrets = append(secrets, redact.Credentials(record)...)
	}
	return secrets
}

// redact takes secrets out of all but the task and the contexts, and reports whether there were any.
func (t *Transcript) redact(hide *redact.Redactor) (found bool) {
	if hide == nil {
		return false
	}
	text := func(old, fresh string) string { found = found || old != fresh; return fresh }
	data := func(old *value.Value) *value.Value {
		fresh := hide.Value(old)
		found = found || old != fresh
		return fresh
	}
	for i := range t.Turns {
		turn := &t.Turns[i]
		turn.Add = data(&value.Value{Kind: value.Array, Kids: turn.Add}).Kids
		turn.ContentType, turn.Body = text(turn.ContentType, hide.Text(turn.ContentType)), text(turn.Body, hide.Body(turn.Body))
		for _, run := range turn.Runs {
			for j, attempt := range run.Attempts {
				run.Attempts[j] = *data(attempt.Without("elapsed_ms")).With("elapsed_ms", attempt.Get("elapsed_ms"))
			}
		}
	}
	for i := range t.Others {
		found = t.Others[i].redact(hide) || found
	}
	t.Shadow.redact(data)
	t.Log = text(t.Log, hide.Body(t.Log))
	return found
}

// redact is Transcript.redact for a context, whose hash it leaves. Credentials do not count as found:
// a recording that holds some is still current.
func (c *Context) redact(hide *redact.Redactor) (found bool) {
	if c.Suite == nil {
		c.Request = redact.Request(c.Request)
	}
	before := *c
	c.Flags, c.Suite, c.Request = hide.Value(c.Flags), hide.Value(c.Suite), hide.Value(c.Request)
	return c.Flags != before.Flags || c.Suite != before.Suite || c.Request != before.Request
}

// conceal redacts a transcript that was just read, so that nothing made from it can show what its file should not hold.
func (t *Transcript) conceal(hide *redact.Redactor) {
	task := hide.Value(t.Task)
	t.Exposed, t.Task = t.redact(hide) || task != t.Task, task
	for _, turn := range t.Turns {
		t.Exposed = t.Exposed || turn.Context.exposed
	}
}

// Scrub rewrites every Exposed transcript, removes the contexts that were, and returns how many transcripts there were.
func (s *Store) Scrub() (count int, err error) {
	if s.Hide == nil {
		return 0, nil
	}
	folders, err := s.Folders()
	if err != nil {
		return 0, err
	}
	for _, folder := range folders {
		files, err := s.Files(folder)
		if err != nil {
			return count, err
		}
		for _, file := range files {
			// A broken file is replay's to report.
			if t, err := s.Load(folder, file); err == nil && t.Exposed {
				t.Seal(nil)
				if err := s.write(t, s.Path(folder, file)); err != nil {
					return count, err
				}
				count++
			}
		}
	}
	unused, _ := s.UnusedContexts(func(string) bool { return false }) // none, while a file is broken
	for hash, path := range unused {
		if c, _ := s.context(hash); c != nil && c.exposed {
			if err := os.Remove(path); err != nil {
				return count, err
			}
		}
	}
	return count, nil
}
