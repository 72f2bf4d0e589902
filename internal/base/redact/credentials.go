package redact

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// seenByModel are the members that hold a conversation or a schema. A `password` there is the
// task's own, and verdicts depend on it.
var seenByModel = []string{
	"messages", "input", "contents", "system", "instructions", "system_instruction", "systemInstruction", "prompt", "description",
	"properties", "arguments", "args", "content", "output", "result", "choices", "candidates",
}

// Credentials returns the secrets that a request's body carries for the provider's own use, such as
// the token, the headers and the URL's password of a remote MCP server.
func Credentials(request *value.Value) (secrets []string) {
	withoutCredentials(request, "", &secrets)
	return secrets
}

// Request returns a request without its Credentials, wherever they stand. So it stays the same when they change.
func Request(request *value.Value) *value.Value {
	var secrets []string
	request = withoutCredentials(request, "", &secrets)
	return New(secrets, nil).Value(request)
}

// withoutCredentials returns v itself if it has none. within is the key of the object around it.
func withoutCredentials(v *value.Value, within string, secrets *[]string) *value.Value {
	if v.Is(value.String) {
		if text := withoutCredential(v, within, secrets); text != v.Text {
			return value.NewString(text)
		}
	}
	if v == nil || slices.Contains(seenByModel, v.Key) {
		return v
	}
	var kids []value.Value
	for i := range v.Kids {
		if kid := withoutCredentials(&v.Kids[i], v.Key, secrets); kid != &v.Kids[i] {
			if kids == nil {
				kids = slices.Clone(v.Kids)
			}
			kids[i] = kid.Named(kids[i].Key)
		}
	}
	if kids == nil {
		return v
	}
	changed := &value.Value{Kind: v.Kind, Kids: kids}
	changed.Text = changed.JSON()
	return changed
}

func withoutCredential(v *value.Value, within string, secrets *[]string) string {
	if v.Text == "" || slices.Contains(seenByModel, v.Key) {
		return v.Text
	}
	inHeaders := strings.HasSuffix(strings.ToLower(within), "headers") || within == "authentication" || within == "auth"
	if namesCredential(v.Key) || inHeaders && looksSecret(v.Key) {
		if v.Text != mark {
			*secrets = append(*secrets, headerSecrets("authorization", v.Text)...)
		}
		return mark
	}
	text := v.Text
	for _, secret := range addressSecrets(text) {
		*secrets = append(*secrets, secret)
		text = strings.NewReplacer(":"+secret+"@", ":"+mark+"@", "/"+secret+"@", "/"+mark+"@", "="+secret, "="+mark).Replace(text)
	}
	return text
}

// namesCredential is narrower than looksSecret, since a body also has `prompt_cache_key` and `eos_token`.
func namesCredential(name string) bool {
	name = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
	return name == "token" || slices.ContainsFunc([]string{
		"apikey", "accesskey", "secretkey", "privatekey", "secret", "password", "authorization", "credential", "credentials", "connectionstring",
		"authorizationtoken", "authtoken", "accesstoken", "apitoken", "bearertoken", "refreshtoken", "sessiontoken",
	}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// addressSecrets returns a URL's password and the values of its secret parameters, both as written and decoded.
func addressSecrets(text string) (secrets []string) {
	_, rest, isURL := strings.Cut(text, "://")
	if !isURL || strings.ContainsAny(text, " \n") {
		return nil
	}
	add := func(secret string) {
		if secret != "" && secret != mark {
			secrets = append(secrets, secret)
		}
		if plain, err := url.QueryUnescape(secret); err == nil && plain != secret {
			secrets = append(secrets, plain)
		}
	}
	rest, query, _ := strings.Cut(rest, "?")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		add(authority[strings.IndexByte(authority[:at], ':')+1 : at])
	}
	for pair := range strings.SplitSeq(query, "&") {
		if name, secret, _ := strings.Cut(pair, "="); looksSecret(name) || name == "sig" {
			add(secret)
		}
	}
	return secrets
}

// Environment returns the secrets of this process: variables named as such, and the passwords in URLs.
// They differ between machines, so they are for what is printed, never for what is judged or compared.
func Environment() (secrets []string) {
	for _, entry := range os.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		if namesCredential(name) || strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_TOKEN") {
			secrets = append(secrets, strings.Trim(text, "\"' \t\r\n"))
		}
		secrets = append(secrets, addressSecrets(text)...)
	}
	return secrets
}
