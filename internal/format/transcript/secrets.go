package transcript

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Redaction says how a transcript is to lose its secrets.
type Redaction struct {
	// Hide, which may be nil, is applied with what the transcript was sealed with, and with its own credentials.
	Hide *redact.Redactor
	Form redact.Form
	// Conversation is the transcript's. Without it, a password that is the task's own may go too.
	Conversation *conversation.Conversation
}

// Redacted returns the transcript as it is stored, and the numbering for whatever is stored with it.
func (t *Transcript) Redacted(how Redaction) (*Transcript, *redact.Numbering) {
	record := redact.Record{IsLog: t.Log != "", Said: t.saidIn(how.Conversation)}
	hide := how.Hide.And(t.secrets).And(redact.New(t.credentials(record), nil))
	stored := t.clone()
	stored.mapContexts((*Context).withoutCredentials)
	numbering := stored.number(hide, how.Form)
	stored.dropCredentials(record)
	stored.mapContexts((*Context).named)
	stored.isRedacted = true
	return stored, numbering
}

// number redacts all of a transcript. The contexts come first, so that conversations can still share them.
func (t *Transcript) number(hide *redact.Redactor, form redact.Form) *redact.Numbering {
	if hide == nil {
		return hide.Numbering(form, "")
	}
	existing := t.Encode()
	t.mapContexts(func(c *Context) *Context {
		existing += c.content().JSON()
		return c
	})
	numbering := hide.Numbering(form, existing)
	// What the suite said is compared with today's suite, as a Redactor gives that.
	fromSuite := t.Origin != Imported
	t.mapContexts(func(c *Context) *Context {
		if fromSuite && c.Suite != nil {
			return c.hidden(&hiding{marks: hide})
		}
		hidden := c.hidden(&hiding{marks: numbering})
		if t.OwnModels {
			hidden.Model = numbering.Text(c.Model)
		}
		return hidden
	})
	if fromSuite {
		t.Task = hide.Patterns().Value(t.Task)
	} else {
		t.Task = numbering.Value(t.Task)
	}
	t.hide(&hiding{marks: numbering})
	t.MayBeNumbered = true
	return numbering
}

// hiding is one pass over a transcript, which notes whether it changed anything.
type hiding struct {
	marks interface {
		Text(string) string
		Body(string) string
		Data(string) string
		Value(*value.Value) *value.Value
	}
	found bool
}

func (h *hiding) note(old, fresh string) string {
	h.found = h.found || old != fresh
	return fresh
}

func (h *hiding) text(text string) string { return h.note(text, h.marks.Text(text)) }
func (h *hiding) body(body string) string { return h.note(body, h.marks.Body(body)) }
func (h *hiding) data(text string) string { return h.note(text, h.marks.Data(text)) }

func (h *hiding) value(v *value.Value) *value.Value {
	fresh := h.marks.Value(v)
	h.found = h.found || fresh != v
	return fresh
}

func (h *hiding) items(items []value.Value) []value.Value {
	return h.value(&value.Value{Kind: value.Array, Kids: items}).Kids
}

// hide redacts all but the task and the contexts.
func (t *Transcript) hide(h *hiding) {
	for i := range t.Turns {
		t.Turns[i].hide(h)
	}
	for i := range t.Others {
		t.Others[i].hide(h)
	}
	if t.Shadow != nil {
		for i, step := range t.Shadow.Steps {
			t.Shadow.Steps[i].Before = h.items(step.Before)
		}
	}
	t.Log = h.data(t.Log)
}

func (turn *Turn) hide(h *hiding) {
	turn.Add = h.items(turn.Add)
	turn.ContentType = h.text(turn.ContentType)
	turn.Body = h.body(turn.Body)
	for _, run := range turn.Runs {
		for i, attempt := range run.Attempts {
			run.Attempts[i] = *h.value(attempt.Without("elapsed_ms")).With("elapsed_ms", attempt.Get("elapsed_ms"))
		}
	}
}

func (o *Other) hide(h *hiding) {
	o.Tool = h.text(o.Tool)
	o.Path = h.text(o.Path)
	o.Query = h.value(o.Query)
	o.Request = h.value(o.Request)
	o.ContentType = h.text(o.ContentType)
	o.Body = h.data(o.Body)
	for _, name := range o.headerNames() {
		for i, text := range o.Header[name] {
			o.Header[name][i] = h.text(text)
		}
		if h.text(name) != name { // a mark is no name for a header
			delete(o.Header, name)
		}
	}
}

// hidden returns a redacted copy, with the same hash.
func (c Context) hidden(h *hiding) *Context {
	c.Flags = h.value(c.Flags)
	c.Suite = h.value(c.Suite)
	c.Request = h.value(c.Request)
	return &c
}

// clone returns a copy that can be redacted while the transcript stays as it is.
func (t *Transcript) clone() *Transcript {
	c := *t
	c.prefixes = nil
	c.Turns = slices.Clone(t.Turns)
	for i := range c.Turns {
		runs := slices.Clone(c.Turns[i].Runs)
		for j := range runs {
			runs[j].Attempts = slices.Clone(runs[j].Attempts)
		}
		c.Turns[i].Runs = runs
	}
	c.Others = slices.Clone(t.Others)
	for i := range c.Others {
		c.Others[i].Header = c.Others[i].Header.Clone()
	}
	if t.Shadow != nil {
		c.Shadow = new(*t.Shadow)
		c.Shadow.Steps = slices.Clone(t.Shadow.Steps)
	}
	return &c
}

// mapContexts replaces each context, once however many turns share it.
func (t *Transcript) mapContexts(change func(*Context) *Context) {
	changed := map[*Context]*Context{}
	for i := range t.Turns {
		old := t.Turns[i].Context
		if changed[old] == nil {
			changed[old] = change(old)
		}
		t.Turns[i].Context = changed[old]
	}
}
