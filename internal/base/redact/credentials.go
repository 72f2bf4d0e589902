package redact

import (
	"os"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Credentials returns the secrets that a request to a model carries outside its conversation, such as
// the token, the headers and the URL's password of a remote MCP server.
func Credentials(request *value.Value) []string {
	s := search{scope: modelRequest}
	s.value(request, place{})
	return s.secrets
}

// Request returns a request without its Credentials, wherever they stand. So it stays the same when they change.
func Request(request *value.Value) *value.Value {
	bare, _ := without(request, modelRequest)
	return bare
}

// ServiceRequest is Request and Credentials for a body that holds no conversation, so that no part is spared.
func ServiceRequest(body *value.Value) (bare *value.Value, secrets []string) {
	return without(body, serviceData)
}

func without(v *value.Value, in scope) (bare *value.Value, secrets []string) {
	s := search{scope: in}
	bare = s.value(v, place{})
	return New(s.secrets, nil).Value(bare), s.secrets
}

// Record is a way to search a text that is kept beside a conversation: a service's answer, a log or a name.
type Record struct {
	// IsLog says that the text holds the conversation too.
	IsLog bool
	// Said, if set, reports whether the conversation has a text. What only may be a credential is then the task's own.
	Said func(text string) bool
}

func (r Record) search() *search {
	if r.IsLog {
		return &search{scope: logRecords, said: r.Said}
	}
	return &search{scope: serviceData, said: r.Said}
}

// Credentials returns those in JSON, a form, XML, a URL or plain text, to be taken out wherever they are echoed.
func (r Record) Credentials(text string) []string {
	s := r.search()
	s.text(text, place{})
	return s.secrets
}

// Without returns the text with a mark in the place of each credential, however short that is.
func (r Record) Without(text string) string { return apply(text, r.search().text(text, place{})) }

// Name returns an id without credentials, and without what r matches.
func (r *Redactor) Name(id string) string { return r.Text(Record{}.Without(id)) }

// Environment returns the secrets of this process: variables named as such, and the passwords in URLs.
// They differ between machines, so they are for what is printed, never for what is judged or compared.
func Environment() (secrets []string) {
	for _, entry := range os.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		isFolder := slices.Contains([]string{"PWD", "OLDPWD"}, name)
		if namesCredential(name) && !isFolder || endsInAny(name, []string{"_KEY", "_TOKEN"}) {
			secrets = append(secrets, strings.Trim(text, "\"' \t\r\n"))
		}
		if strings.Contains(text, "://") {
			secrets = append(secrets, Record{}.Credentials(text)...)
		}
	}
	return secrets
}
