package redact

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// keptCookies bounds the work for each body, as some servers set a new cookie in every response.
const keptCookies = 256

// Vault learns, from HTTP traffic, what must reach neither a file nor the screen. It is safe for many goroutines.
type Vault struct {
	mutex          sync.Mutex
	given, cookies []string
}

// Add takes secrets that are known as such.
func (v *Vault) Add(secrets ...string) { v.keep(&v.given, secrets) }

// AddRequest takes the secrets in a request's URL, which may be nil, and in its headers.
func (v *Vault) AddRequest(address *url.URL, header http.Header) {
	if address != nil {
		v.Add(urlSecrets(address)...)
	}
	for name, texts := range header {
		for _, text := range texts {
			v.Add(headerSecrets(name, text)...)
		}
	}
}

// AddResponse takes the cookies that a response sets.
func (v *Vault) AddResponse(header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, _, _ := strings.Cut(line, ";")
		v.keep(&v.cookies, []string{cookieSecret(pair)})
	}
}

func (v *Vault) keep(list *[]string, secrets []string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	for _, secret := range secrets {
		if secret != "" && !slices.Contains(*list, secret) {
			*list = append(*list, secret)
		}
	}
	v.cookies = v.cookies[max(0, len(v.cookies)-keptCookies):]
}

// Redactor returns a Redactor for the secrets so far, and for those patterns.
func (v *Vault) Redactor(patterns []*regexp.Regexp) *Redactor {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return New(slices.Concat(v.given, v.cookies), patterns)
}

// cookieSecret spares a cookie such as region=us-east-1, whose value a model may well write too.
func cookieSecret(pair string) string {
	name, text, _ := strings.Cut(pair, "=")
	if slices.ContainsFunc(
		[]string{"region", "zone", "locale", "lang", "country", "currency", "theme", "model", "version"},
		func(word string) bool { return strings.Contains(strings.ToLower(name), word) },
	) {
		return ""
	}
	return strings.Trim(text, `" `)
}

func urlSecrets(u *url.URL) []string {
	var secrets []string
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		if password == "" { // the name is then a token
			password = u.User.Username()
		}
		secrets = append(secrets, password, basic)
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, text, _ := strings.Cut(pair, "=")
		if plain, err := url.QueryUnescape(text); err == nil && plain != text {
			secrets = append(secrets, plain)
		}
		// Azure's API version is a date, which a model may write too.
		if text != "" && name != "api-version" {
			secrets = append(secrets, text)
		}
	}
	return secrets
}

// headerSecrets returns a secret header's value, and the parts of it that a server may echo alone.
func headerSecrets(name, text string) []string {
	if !looksSecret(name) || text == "" {
		return nil
	}
	secrets := []string{text}
	if strings.EqualFold(name, "Cookie") {
		for pair := range strings.SplitSeq(text, ";") {
			secrets = append(secrets, cookieSecret(pair))
		}
	} else if _, token, ok := strings.Cut(text, " "); ok {
		secrets = append(secrets, strings.TrimSpace(token))
	}
	return secrets
}
