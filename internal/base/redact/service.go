package redact

import (
	"net/http"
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
func HeaderCredentials(header http.Header) (secrets []string) {
	for name, texts := range header {
		for _, text := range texts {
			secrets = append(secrets, Record{}.Credentials(text)...)
			if IsSecretHeader(name) {
				secrets = append(secrets, headerSecrets(name, text)...)
			}
		}
	}
	return secrets
}

// IsSecretHeader reports whether a service's header holds a credential.
// Ids and idempotency keys are none: they are often made of what a conversation says.
func IsSecretHeader(name string) bool {
	name = strings.ToLower(name)
	isID := strings.HasSuffix(name, "-id") || strings.Contains(name, "idempotency")
	isAboutOne := name == "set-cookie" || name == "www-authenticate" || strings.HasPrefix(name, "access-control-")
	return looksSecret(name) && !isID && !isAboutOne
}

// shortestKey is that of a parameter named `key`. A shorter one is more likely that of a record.
const shortestKey = 16

// Query returns a URL's parameters, given as an object, without their credentials, and those.
func Query(parameters *value.Value) (bare *value.Value, secrets []string) {
	bare, secrets = ServiceRequest(parameters)
	for _, p := range parameters.Members() {
		name := strings.ToLower(p.Key)
		isKey := name == "key" && len(p.Str()) >= shortestKey
		if isKey || name == "sig" || name == "auth" || strings.HasSuffix(name, "signature") {
			bare = bare.With(p.Key, value.NewString(mark))
			secrets = append(secrets, p.Str())
		}
	}
	return bare, secrets
}
