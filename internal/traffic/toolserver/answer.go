package toolserver

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// answer is what a server said to one call.
type answer struct {
	texts       []string
	structured  *value.Value
	attachments []*value.Value
	failed      bool
	// refusal is set where the server answered with a JSON-RPC error.
	refusal *jsonrpc.Error
}

func readAnswer(result *value.Value) answer {
	a := answer{structured: result.Get("structuredContent"), failed: result.Get("isError").True()}
	for _, part := range result.Get("content").Items() {
		if part.Get("type").Str() == "text" {
			a.texts = append(a.texts, part.Get("text").Str())
		} else if part.Kind == value.Object {
			a.attachments = append(a.attachments, attachment(&part))
		}
	}
	return a
}

// attachment flattens a part that is not text, and puts a digest in the place of large contents.
// Annotations are left out: they are hints for a user interface, and hold a clock.
func attachment(part *value.Value) *value.Value {
	for _, member := range part.Get("resource").Members() {
		part = part.Without("resource").With(member.Key, &member)
	}
	part = part.Without("annotations", "_meta", "icons")
	for _, key := range []string{"text", "data", "blob"} {
		contents, limit := []byte(part.Get(key).Str()), limits.AttachedTextBytes
		if key != "text" {
			limit = limits.AttachedBinaryBytes
			if decoded, err := base64.StdEncoding.DecodeString(string(contents)); err == nil {
				contents = decoded
			}
		}
		if len(contents) > limit {
			part = part.Without(key).
				With("bytes", value.NewInt(len(contents))).
				With("sha256", value.NewString(fmt.Sprintf("%x", sha256.Sum256(contents))))
		}
	}
	return part
}

func (a answer) text() string {
	// Python's SDK sends a list as one block for each element.
	if list := "[" + strings.Join(a.texts, ",") + "]"; len(a.texts) > 1 && json.Valid([]byte(list)) {
		return list
	}
	return strings.Join(a.texts, "\n")
}

// noSuchTool is how the SDKs say it. It takes the tool's name, since a tool's own error may use the same words of
// something else.
var noSuchTool = regexp.MustCompile(
	`(?i)^(?:MCP error -?\d+: |Error: )*(?:unknown tool:? ['"]?(\S+?)['"]?|tool:? ['"]?(\S+?)['"]? not found)\.?$`,
)

// lacks reports whether the answer says that the server has no such tool.
func (a answer) lacks(tool string) bool {
	if a.refusal != nil &&
		(a.refusal.Code == jsonrpc.CodeMethodNotFound || strings.Contains(strings.ToLower(a.refusal.Message), "unknown tool")) {
		return true
	}
	if !a.failed {
		return false
	}
	match := noSuchTool.FindStringSubmatch(strings.TrimSpace(a.text()))
	return match != nil && match[1]+match[2] == tool
}

// IsWrapped reports whether a payload has the form {"result": TEXT}, which Python's SDK gives a string.
func IsWrapped(payload *value.Value) bool {
	return len(payload.Members()) == 1 && payload.Get("result").Is(value.String)
}

func (a answer) result(keepWrapper bool) *conversation.Result {
	if a.refusal != nil {
		return &conversation.Result{Status: "error", Payload: value.NewString(a.refusal.Message)}
	}
	text := a.text()
	// The text of a tool's own object of that form is its JSON.
	wrapper := IsWrapped(a.structured) && a.structured.Get("result").Text == text
	if a.structured.Given() &&
		(!wrapper || keepWrapper) {
		text = a.structured.JSON()
	}
	result := conversation.ResultOfText(text, a.failed)
	if a.attachments == nil {
		return result
	}
	return conversation.ResultOf(result.Value().With("payload", conversation.Attach(result.Payload, a.attachments)))
}
