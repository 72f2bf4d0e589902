package provider

import (
	"slices"
	"strings"
)

// WithoutKeys returns an environment for the programs that a suite starts: it lacks every provider's
// keys, and any base URL that holds credentials.
func WithoutKeys(environ []string) []string {
	kept := make([]string, 0, len(environ)) // never nil, which os/exec takes for "inherit everything"
	for _, entry := range environ {
		name, setting, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name) // Windows ignores case
		if !isKeyVar(name) && !(isURLVar(name) && strings.ContainsAny(setting, "@?")) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// otherKeyVars are read by other clients of the same providers, and do not start with their names.
var otherKeyVars = []string{
	"AZURE_AD_TOKEN", "AZURE_API_KEY", "CLAUDE_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "GOOGLE_AI_API_KEY",
	"GOOGLE_GENAI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "LM_STUDIO_API_KEY", "TOGETHERAI_API_KEY",
}

func isKeyVar(name string) bool {
	return slices.Contains(otherKeyVars, name) || slices.ContainsFunc(providers, func(p *Provider) bool {
		return slices.Contains(p.KeyVars, name) || p.ownsVar(name, "_KEY", "_TOKEN", "_SECRET", "_HEADERS")
	})
}

func isURLVar(name string) bool {
	return slices.ContainsFunc(providers, func(p *Provider) bool {
		return slices.Contains(p.URLVars, name) || p.ownsVar(name, "_URL", "_BASE", "_HOST", "_ENDPOINT")
	})
}

func (p *Provider) ownsVar(name string, endings ...string) bool {
	prefix := strings.ToUpper(p.Name) + "_"
	if p.Name == nameAzure { // a tool may well need AZURE_STORAGE_KEY
		prefix = "AZURE_OPENAI_"
	}
	return strings.HasPrefix(name, prefix) &&
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// firstSet returns the first of the variables that is set, and its value.
func firstSet(getenv func(string) string, names []string) (name, setting string) {
	for _, name := range names {
		// Some readers of .env files keep the quotes.
		if setting := strings.Trim(getenv(name), "\"' \t\r\n"); setting != "" {
			return name, setting
		}
	}
	return "", ""
}
