package suite

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// Server is an MCP server: a command to start, or else a URL. The URL and the headers are as
// written, with their $VARIABLES.
type Server struct {
	Command []string
	URL     string
	Headers *value.Value
}

func (s *Server) String() string {
	if s.Command != nil {
		return strings.Join(s.Command, " ")
	}
	return s.URL
}

var (
	serverURL  = regexp.MustCompile(`^(https?://|\$)`)
	headerName = regexp.MustCompile(`^[\w.-]+$`)
)

func (r *reader) server(v *value.Value) *Server {
	switch {
	case !v.Given():
		return nil
	case serverURL.MatchString(v.Str()):
		r.Fail(v, "a server's URL goes in a mapping; write it as {url: %s}", value.Quote(v.Text))
		return nil
	case v.Kind != value.Object:
		return &Server{Command: r.command(v)}
	}
	r.section(v, "server")
	server := &Server{Headers: r.Mapping(v.Get("headers"))}
	if address := r.Need(v, "url", "server"); address != nil {
		server.URL = r.withVariables(address)
		if !serverURL.MatchString(server.URL) {
			r.WrongType(address, "a URL that starts with http:// or https://, or a $VARIABLE that holds one")
		}
	}
	for _, header := range server.Headers.Members() {
		if r.withVariables(&header); !headerName.MatchString(header.Key) {
			r.Fail(&header, "%q cannot be a header's name; write each as in Authorization: Bearer $TOKEN", header.Key)
		}
	}
	return server
}

// withVariables reads a text that names variables.
// An edit to a suite must not be able to send a provider's key elsewhere.
func (r *reader) withVariables(v *value.Value) string {
	text := r.Text(v)
	os.Expand(text, func(name string) string {
		if len(provider.WithoutKeys([]string{name + "=@"})) == 0 {
			r.Fail(v, "%s belongs to a model's provider, and is never sent to a server; "+
				"give the server a variable of its own", name)
		}
		return ""
	})
	return text
}

// wrapsText reports whether an output schema is the one that Python's SDK gives a function that returns a string.
// It describes a wrapper, which is taken off the result.
func wrapsText(output *value.Value) bool {
	properties := output.Get("properties")
	isText := func(form value.Value) bool { return form.Get("type").Str() == "string" }
	wrapped := properties.Get("result")
	return wrapped != nil && len(properties.Kids) == 1 && output.Get("additionalProperties") == nil &&
		(isText(*wrapped) || slices.ContainsFunc(wrapped.Get("anyOf").Items(), isText))
}
