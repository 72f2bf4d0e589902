package redact

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
)

// Exit is the one redaction of all that is printed or reported. It comes after judging, and before any
// renderer escapes or cuts a text. A nil *Exit changes nothing. It is safe for many goroutines.
type Exit struct {
	// whole is for values as they came, and quoting for messages, which may quote them.
	whole, quoting *Redactor
	beginnings     []beginning
	// names maps the texts that have a fixed form to that form.
	names map[string]string
	// files holds the one copy of each source file whose name is concealed.
	files *sync.Map
}

// NewExit returns the exit for a suite's patterns and the Environment's secrets, or nil if there are none.
func NewExit(patterns []*regexp.Regexp) *Exit {
	return New(nil, patterns).Printing()
}

// Printing returns the exit for the redactor's secrets and patterns, and the Environment's secrets.
func (r *Redactor) Printing() *Exit { return r.With(Environment()).Exit() }

// Exit returns the exit for just the redactor's own secrets and patterns.
func (r *Redactor) Exit() *Exit {
	if r == nil {
		return nil
	}
	e := &Exit{whole: r, files: new(sync.Map)}
	var unanchored []*regexp.Regexp
	for _, pattern := range r.patterns {
		reading := readPattern(pattern)
		e.beginnings = append(e.beginnings, reading.beginning)
		unanchored = append(unanchored, reading.unanchored...)
	}
	e.quoting = r.And(New(nil, unanchored))
	return e
}

// With returns an exit that also takes out what a redactor does.
func (e *Exit) With(more *Redactor) *Exit {
	if e == nil || more == nil {
		return cmp.Or(e, more.Exit())
	}
	wider := e.whole.And(more).Exit()
	wider.names = e.names
	wider.files = e.files
	return wider
}

// Keeping returns an exit that leaves callpact's own words, such as "valid", where one is a whole text.
// Renderers and programs go by those.
func (e *Exit) Keeping(words ...string) *Exit {
	if e == nil {
		return nil
	}
	names := make(map[string]string, len(words))
	for _, word := range words {
		names[word] = word
	}
	return e.Naming(names)
}

// Naming returns an exit that gives each of those texts a fixed form.
func (e *Exit) Naming(names map[string]string) *Exit {
	if e == nil || len(names) == 0 {
		return e
	}
	named := *e
	named.names = maps.Clone(names)
	maps.Copy(named.names, e.names)
	return &named
}

// Distinct returns the concealed form of each name that has one. Names that differ still differ.
func (e *Exit) Distinct(names []string) map[string]string {
	forms := map[string]string{}
	uses := map[string]int{}
	for _, name := range names {
		form := e.Text(name)
		if form == name || forms[name] != "" {
			continue
		}
		uses[form]++
		if uses[form] > 1 {
			form = strings.Replace(form, mark, numberedMark(uses[form]), 1)
		}
		forms[name] = form
	}
	return forms
}

// Text conceals a name or a message, also where that quotes a secret escaped or cut short.
func (e *Exit) Text(text string) string {
	if e == nil || text == "" {
		return text
	}
	if form, fixed := e.names[text]; fixed {
		return form
	}
	return e.withoutCutSecrets(e.quoting.structured(text))
}

// Error conceals an error's message. One without a secret stays as it is.
func (e *Exit) Error(err error) error {
	if e == nil || err == nil {
		return err
	}
	message := e.Text(err.Error())
	if message == err.Error() {
		return err
	}
	return errors.New(message)
}

// Strings conceals the strings of a document whose keys and numbers are callpact's own.
func (e *Exit) Strings(document *value.Value) *value.Value {
	if e == nil || document == nil {
		return document
	}
	concealed := *document
	switch {
	case document.Kind == value.String:
		concealed.Text = e.Text(document.Text)
	case len(document.Kids) > 0:
		concealed.Text = ""
		concealed.Kids = slices.Clone(document.Kids)
		for i := range concealed.Kids {
			concealed.Kids[i] = *e.Strings(&document.Kids[i])
		}
	}
	return &concealed
}

// structured is Text for a text that may be JSON, which then stays so.
func (r *Redactor) structured(text string) string {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return r.Value(value.NewString(text)).Text
	}
	return r.Text(text)
}
