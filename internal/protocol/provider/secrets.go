package provider

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
)

const (
	// keptCookies bounds the work for each body, as some servers set a new cookie in every response.
	keptCookies = 256
	// messageLength bounds a server's words in an error.
	messageLength = 400
)

// vault holds what must reach neither a file nor the screen.
type vault struct {
	given []string

	mu      sync.Mutex
	cookies []string
}

func (v *vault) all() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Concat(v.given, v.cookies)
}

func (v *vault) redactor() *redact.Redactor { return redact.New(v.all(), nil) }

func (v *vault) keepCookies(response *http.Response) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, line := range response.Header.Values("Set-Cookie") {
		pair, _, _ := strings.Cut(line, ";")
		if cookie := cookieValue(pair); cookie != "" && !isPreference(pair) && !slices.Contains(v.cookies, cookie) {
			v.cookies = append(v.cookies, cookie)
		}
	}
	v.cookies = v.cookies[max(0, len(v.cookies)-keptCookies):]
}

// isPreference spares a cookie such as region=us-east-1, whose value a model may well write too.
func isPreference(pair string) bool {
	name, _, _ := strings.Cut(strings.ToLower(pair), "=")
	return slices.ContainsFunc([]string{"region", "zone", "locale", "lang", "country", "currency", "theme", "model", "version"},
		func(word string) bool { return strings.Contains(name, word) })
}

func cookieValue(pair string) string {
	_, text, _ := strings.Cut(pair, "=")
	return strings.Trim(text, `" `)
}

// printable makes a server's words safe to show: one short line, with no secret and no terminal escape.
func (v *vault) printable(text string) string {
	redactor := v.redactor()
	words := strings.Fields(redactor.Text(text))
	for i, word := range words {
		words[i] = withoutCredentials(strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return unicode.ReplacementChar
			}
			return r
		}, word))
	}
	return value.Shorten(strings.Join(words, " "), messageLength)
}

// withoutCredentials drops the userinfo and the query from a word that is a URL or a path.
func withoutCredentials(word string) string {
	if before, query, _ := strings.Cut(word, "?"); query != "" && strings.Contains(before, "/") {
		word = before
	}
	scheme, rest, ok := strings.Cut(word, "//")
	if !ok {
		return word
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "//" + rest[strings.LastIndexByte(authority, '@')+1:]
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

func looksSecret(headerName string) bool {
	name := strings.ToLower(headerName)
	return slices.ContainsFunc(
		[]string{"auth", "cookie", "credential", "jwt", "key", "pass", "secret", "session", "signature", "token"},
		func(word string) bool { return strings.Contains(name, word) })
}

// headerSecrets returns a secret header's value, and the parts of it that a server may echo alone.
func headerSecrets(name, text string) []string {
	if !looksSecret(name) || text == "" {
		return nil
	}
	secrets := []string{text}
	if strings.EqualFold(name, "Cookie") {
		for pair := range strings.SplitSeq(text, ";") {
			secrets = append(secrets, cookieValue(pair))
		}
	} else if _, token, ok := strings.Cut(text, " "); ok {
		secrets = append(secrets, strings.TrimSpace(token))
	}
	return secrets
}
