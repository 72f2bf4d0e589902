package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// target is a provider, and the modes in which the tool is offered to it.
type target struct {
	*provider.Provider
	modes []string
}

func (l *Linter) targets(t *subject) []target {
	targets := make([]target, len(l.Providers))
	for i, p := range l.Providers {
		targets[i] = target{p, []string{l.Mode}}
		if l.Mode == "" {
			targets[i].modes = t.modesAt(p)
		}
	}
	return targets
}

func (t *subject) modesAt(p *provider.Provider) []string {
	var modes []string
	for _, model := range t.suite.Models {
		if strings.HasPrefix(model.Model, p.Name+"/") {
			modes = append(modes, cmp.Or(model.Mode, t.suite.Mode))
		}
	}
	if modes == nil {
		modes = []string{t.suite.Mode}
	}
	if t.entry.Get("strict").True() {
		modes = append(modes, suite.Constrained)
	}
	return modes
}

func (p target) in(mode string) bool { return slices.Contains(p.modes, mode) }

// takesDefinitions is false where tools travel only as text in the prompt, which no provider inspects.
func (p target) takesDefinitions() bool {
	return p.in(suite.Native) || p.in(suite.Constrained) && !p.Constrained.InText()
}

// HasKnownLimits reports whether lint knows of anything that the provider refuses or drops.
func HasKnownLimits(p *provider.Provider) bool { return isOpenAI(p) || p.Protocol != "openai-chat" }

func isOpenAI(p *provider.Provider) bool {
	return strings.HasPrefix(p.Name, "openai") || p.Name == "azure"
}

var (
	plainName     = pattern(`^(?-i:[A-Za-z0-9_-]{1,64})$`)
	geminiName    = pattern(`^(?-i:[A-Za-z_][A-Za-z0-9_.:-]{0,127})$`)
	unportableRun = pattern(`(?-i:[^A-Za-z0-9_-]+)`)
)

func checkProviderNames(t *subject) {
	for _, p := range t.targets {
		var limit string
		switch {
		case !p.takesDefinitions():
		case p.Name == "gemini" && !geminiName().MatchString(t.Name):
			limit = "up to 128 letters, digits and _ - . : that start with a letter or _"
		case (p.Name == "anthropic" || isOpenAI(p.Provider)) && !plainName().MatchString(t.Name):
			limit = "up to 64 letters, digits, _ and -"
		}
		if limit != "" {
			t.report(t.Spot, "", "rename it "+portableName(t.Name), "%s refuses the name %q: it takes %s", p.Name, t.Name, limit)
		}
	}
}

func portableName(name string) string {
	name = cmp.Or(strings.TrimLeft(unportableRun().ReplaceAllString(name, "_"), "0123456789-_"), "VERB_OBJECT")
	return name[:min(len(name), 64)]
}

const (
	geminiRefuses wordList = "$ref additionalProperties const oneOf"
	ollamaKeeps   wordList = "anyOf description enum items properties required type"
	// Nothing is lost with these.
	remarks wordList = "$comment $id $schema title"
)

func checkProviderKeywords(t *subject) {
	for _, p := range t.targets {
		switch {
		case !p.takesDefinitions() || t.Parameters == nil:
		case p.Name == "ollama":
			checkOllamaProperties(t, "", t.Parameters)
		case p.Name == "gemini" && !strings.Contains(strings.ToLower(t.Parameters.Key), "json"):
			walk(t.Parameters, func(path string, subschema *value.Value) {
				if keys := keysWhere(subschema, geminiRefuses.has); keys != nil {
					t.report(t.spot(subschema.Get(keys[0])), path, "send the schema as `parametersJsonSchema`, as callpact does when it records",
						"gemini refuses %s of %s under `parameters`", quoted(keys), t.label(path))
				}
			})
		}
	}
}

// checkOllamaProperties follows the parts of a schema that Ollama decodes into fixed fields.
func checkOllamaProperties(t *subject, path string, object *value.Value) {
	for _, property := range object.Get("properties").Members() {
		checkOllamaProperty(t, join(path, property.Key), &property)
	}
}

func checkOllamaProperty(t *subject, path string, property *value.Value) {
	isLost := func(key string) bool { return ollamaDrops(key) && property.Get(key).Given() }
	if keys := keysWhere(property, isLost); keys != nil {
		lost := property.Without(keysWhere(property, func(key string) bool { return !isLost(key) })...)
		suggestion := "say it in the description too: " + value.Shorten(lost.JSON(), 80)
		if slices.Contains(keys, "$ref") {
			suggestion = "write the definition out in place"
		}
		t.report(t.spot(property.Get(keys[0])), path, suggestion, "ollama drops %s of %s before the model sees it", quoted(keys), t.label(path))
	}
	checkOllamaProperties(t, path, property)
	for _, branch := range property.Get("anyOf").Items() {
		checkOllamaProperty(t, path, &branch)
	}
}

func ollamaDrops(key string) bool {
	return !ollamaKeeps.has(key) && !remarks.has(key) && slices.Contains(knownKeywords(), key)
}

func keysWhere(subschema *value.Value, wanted func(string) bool) []string {
	var keys []string
	for _, key := range subschema.Keys() {
		if wanted(key) {
			keys = append(keys, key)
		}
	}
	return keys
}
