package redact

import (
	"slices"
	"strings"
)

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "passcode", "pwd", "secret"}
	keyEndings      = []string{
		"apikey", "accesskey", "accountkey", "authkey", "privatekey", "secretkey", "signingkey", "subscriptionkey",
		"authorization", "bearer", "clientassertion", "codeverifier", "connectionstring", "cookie", "cookies",
		"credential", "credentials", "jwt",
	}
	// harmlessTokens are pieces of text, and places in a list.
	harmlessTokens = []string{
		"bos", "cls", "eos", "mask", "pad", "sep", "unk", "start", "stop", "end", "first", "last", "new", "per",
		"input", "output", "prompt", "completion", "max", "total",
		"continuation", "cursor", "idempotency", "next", "page", "pagination", "prev", "previous", "sync",
	}
	secretWords = []string{
		"auth", "cookie", "credential", "jwt", "key", "pass", "secret", "session", "signature", "token",
	}
)

// folded returns a name in lower case, and without what parts its words.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func endsInAny(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// namesCredential is narrower than looksSecret, since a body also has `prompt_cache_key` and `eos_token`.
func namesCredential(name string) bool {
	name = folded(name)
	if kind, isToken := strings.CutSuffix(name, "token"); isToken {
		return !endsInAny(kind, harmlessTokens) || strings.HasSuffix(kind, "developer")
	}
	return endsInAny(name, passwordEndings) || endsInAny(name, keyEndings)
}

// looksSecret is for the names of headers, few of which are a task's own.
func looksSecret(headerName string) bool {
	name := strings.ToLower(headerName)
	if strings.Contains(name, "ratelimit") {
		return false
	}
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
}

// namesSecretParameter is for those of a URL, where `author` and `keyword` are none.
func namesSecretParameter(name string) bool {
	short := folded(name)
	return namesCredential(name) || endsInAny(short, secretWords) || short == "sig" || short == "sessionid"
}
