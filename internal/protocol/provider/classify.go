package provider

import (
	"net/http"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// kind is what a response means for a run.
type kind string

// These are stored, retried, and fail one case.
const (
	kindStorable  kind = "storable"
	kindTransient kind = "transient"
	kindFailed    kind = "failed"
)

// These would meet every other case too, so they stop the run.
const (
	kindRedirect  kind = "redirect"
	kindKey       kind = "key"
	kindQuota     kind = "quota"
	kindModel     kind = "model"
	kindAddress   kind = "address"
	kindNoTools   kind = "no tools"
	kindNoFormat  kind = "no response format"
	kindSchema    kind = "schema"
	kindParameter kind = "parameter"
	kindResponses kind = "responses"
)

// Storable reports whether a response belongs in a transcript, as Client.Judge would.
func Storable(codec wire.Codec, r wire.Response) bool {
	found, _ := classify(codec, "", r)
	return found == kindStorable
}

func classify(codec wire.Codec, request string, r wire.Response) (kind, complaint) {
	if isRedirect(r.Status) {
		return kindRedirect, complaint{status: r.Status}
	}
	if isWebPage(r.Body) {
		return classifyPage(r.Status), complaint{status: r.Status, message: "an HTML page came in place of an answer"}
	}
	reply := codec.Decode(r.Status, r.Body)
	if reply.Ending == conversation.NoCapacity {
		return kindTransient, complaint{status: r.Status, message: reply.Trouble()}
	}
	if reply.Error == "" || reply.Blocked {
		return kindStorable, complaint{}
	}
	if reply.Broken {
		return kindTransient, complaint{status: r.Status, message: reply.Error}
	}
	c := readComplaint(codec, r, reply.Error)
	if codec.Traits().Successor != "" && c.status/100 == 4 && !isTransient(c.status) && c.says(responsesNeeded) {
		return kindResponses, c
	}
	return classifyComplaint(c, request), c
}

// classifyPage leaves out 403, with which a firewall turns away single prompts.
func classifyPage(status int) kind {
	switch {
	case status == http.StatusUnauthorized:
		return kindKey
	case isWrongAddress(status):
		return kindAddress
	case isTransient(status):
		return kindTransient
	}
	return kindFailed
}

// classifyComplaint reads the words before the status where servers misuse it: llama.cpp and Ollama
// answer 500 to a prompt that is too long, Gemini and xAI answer 400 to a bad key.
func classifyComplaint(c complaint, request string) kind {
	switch {
	case c.status == http.StatusUnauthorized:
		return kindKey
	case c.status == http.StatusPaymentRequired, c.says(quotaSpent):
		return kindQuota
	case c.status == http.StatusTooManyRequests:
		return kindTransient
	case c.says(contextOverflow) && !c.says(rateLimited), c.says(contentFiltered):
		return kindStorable
	case c.says(toolsUnsupported):
		return kindNoTools
	case isTransient(c.status):
		return kindTransient
	case c.says(keyRefused):
		return kindKey
	case c.says(modelUnknown):
		return kindModel
	case c.status == http.StatusForbidden:
		return kindKey
	case c.says(formatUnsupported):
		return kindNoFormat
	case c.says(schemaRefused):
		return kindSchema
	case isWrongAddress(c.status) && !c.says(noRoute):
		return kindAddress
	case refusedParameter(c, request) != "":
		return kindParameter
	}
	return kindFailed
}

func isTransient(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status >= 500
}

func isWrongAddress(status int) bool {
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}
