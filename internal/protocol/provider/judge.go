package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// FatalError is a fault that every other case would meet too: the run should stop at once. Its
// message ends with the remedy.
type FatalError struct{ message string }

func (e *FatalError) Error() string { return e.message }

// Judge returns nil if the response to that request belongs in a transcript, and otherwise the error
// that Send would give after one try.
func (c *Client) Judge(request string, r wire.Response, header http.Header) error {
	// Redacting comes first, since a message that is cut short could keep the start of a key.
	r.Body = c.Secrets.Redactor(nil).Body(r.Body)
	return c.judgeRedacted(request, r, header)
}

func (c *Client) judgeRedacted(request string, r wire.Response, header http.Header) error {
	found, complaint := classify(c.codec, request, r)
	if found == kindStorable {
		return nil
	}
	if found == kindRedirect {
		complaint.message = "a redirect to " + cmp.Or(header.Get("Location"), "nowhere")
	}
	message := fmt.Sprintf(
		"%s answered %d: %s",
		c.model, r.Status, strings.TrimSuffix(c.printable(complaint.message), "."),
	)
	if found == kindResponses {
		return &responsesError{&FatalError{message + "; " + c.responsesRemedy()}}
	}
	if found != kindTransient && found != kindFailed {
		return &FatalError{message + "; " + c.remedy(found, complaint, request)}
	}
	if advice := header.Get("X-Should-Retry"); advice == "true" || (found == kindTransient && advice != "false") {
		wait, asked := askedWait(header, complaint.report, time.Now())
		return &transientError{message, wait, asked}
	}
	return errors.New(message)
}

func (c *Client) remedy(found kind, complaint complaint, request string) string {
	if remedy := c.agentRemedy(found, complaint, request); remedy != "" && c.options.ForAgent {
		return remedy
	}
	switch found {
	case kindRedirect:
		return "it is not followed, so that a key goes only where you sent it: if you trust that address, give it as " + c.addressSetting()
	case kindKey:
		return c.keyRemedy()
	case kindQuota:
		return "the quota or credit is used up: add credit or wait until it is renewed, then run the same command"
	case kindModel:
		return c.modelRemedy()
	case kindNoTools:
		return "use a model and a server that support tools, or set `mode: prompted` in the suite"
	case kindNoFormat:
		return "this model cannot enforce a schema: use another, or set `mode: native` or `mode: prompted` in the suite"
	case kindSchema:
		return c.schemaRemedy(request)
	case kindParameter:
		return c.parameterRemedy(refusedParameter(complaint, request))
	}
	path, _, _ := strings.Cut(c.path(false, ""), "?")
	return fmt.Sprintf(
		"nothing serves %s under the base URL %s: check %s, and the model's name",
		path,
		c.printable(c.base.String()),
		cmp.Or(c.base.source, "that address ("+c.addressSetting()+" gives another)"),
	)
}

func (c *Client) keyRemedy() string {
	if c.account != nil {
		return c.account.Remedy()
	}
	if c.keyVar != "" {
		return fmt.Sprintf("check that the key in %s is valid, and may use this model", c.keyVar)
	}
	if c.options.OwnModels {
		return fmt.Sprintf("set %s to a valid key", strings.Join(c.model.Provider.KeyVars, " or "))
	}
	return fmt.Sprintf(
		"set %s to a valid key, or check the one in --header",
		strings.Join(c.model.Provider.KeyVars, " or "),
	)
}

func (c *Client) modelRemedy() string {
	switch c.model.Provider.Name {
	case nameOllama:
		return fmt.Sprintf("fetch it with `ollama pull %s`%s", c.model.Name, c.misspeltProvider())
	case nameAzure:
		return fmt.Sprintf("check that %q is the name of a deployment", c.model.Name)
	}
	return fmt.Sprintf("check the name %q against the server's list of models", c.model.Name)
}

// misspeltProvider is a hint for a name that is Ollama's only because its provider is unknown.
func (c *Client) misspeltProvider() string {
	prefix, name, ok := strings.Cut(c.model.Name, "/")
	if !ok || c.model.Provider.Name != nameOllama {
		return ""
	}
	var names []string
	for _, p := range providers {
		names = append(names, p.Name)
	}
	if nearest := suggest.Nearest(prefix, names); nearest != "" {
		return fmt.Sprintf("; or did you mean %q?", nearest+"/"+name)
	}
	return ""
}

func (c *Client) parameterRemedy(name string) string {
	switch {
	case name == "stream":
		return "record without --stream"
	case slices.Contains(c.codec.Traits().RequiredKeys, name):
		return fmt.Sprintf("%s cannot be left out: give another value with `--param %[1]s=N`", name)
	}
	return fmt.Sprintf(
		"leave it out with `--param %s=null`, or with `params: {%[1]s: null}` in the suite's `models` entry",
		name,
	)
}
