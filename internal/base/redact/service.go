package redact

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// AddVault takes what another vault has learnt so far.
func (v *Vault) AddVault(other *Vault) {
	other.mutex.Lock()
	given, cookies := slices.Clone(other.given), slices.Clone(other.cookies)
	other.mutex.Unlock()
	v.Add(given...)
	v.keep(&v.cookies, cookies)
}

// HeaderCredentials returns the secrets in the headers of a request to a service, or of its response.
// Ids and idempotency keys are none: they are often made of what a conversation says.
func HeaderCredentials(header http.Header) (secrets []string) {
	for name, texts := range header {
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "-id") || strings.Contains(lower, "idempotency") ||
			slices.Contains([]string{"set-cookie", "www-authenticate"}, lower) || strings.HasPrefix(lower, "access-control-") {
			continue
		}
		for _, text := range texts {
			secrets = append(secrets, headerSecrets(name, text)...)
		}
	}
	return secrets
}

// Query returns a URL's parameters, given as an object, without their credentials, and those.
func Query(parameters *value.Value) (bare *value.Value, secrets []string) {
	const shortestKey = 16 // a shorter `key` is more likely that of a record
	bare = withoutCredentials(parameters, "", &secrets)
	for _, p := range parameters.Members() {
		if name := strings.ToLower(p.Key); name == "sig" || name == "auth" || strings.HasSuffix(name, "signature") || name == "key" && len(p.Str()) >= shortestKey {
			bare, secrets = bare.With(p.Key, value.NewString(mark)), append(secrets, p.Str())
		}
	}
	return bare, secrets
}

// Hid reports whether redacting a text could have given the stored one.
func Hid(stored, text string) bool {
	if !Shows(stored) {
		return false
	}
	pattern, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(stored), regexp.QuoteMeta(mark), ".*") + "$")
	return err == nil && pattern.MatchString(text)
}
