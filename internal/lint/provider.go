package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/refusal"
)

// target is a provider, and the modes in which the tool is offered to it.
type target struct {
	*provider.Provider
	modes []string
}

// offer finds what each provider refuses. It takes the tools together, since some limits are on a whole request.
func (l *Linter) offer(tools []*subject) {
	for _, p := range l.Providers {
		var offered []*subject
		var request []conversation.Tool
		for _, t := range tools {
			to := target{p, []string{l.Mode}}
			if l.Mode == "" {
				to.modes = t.modesAt(p)
			}
			t.targets = append(t.targets, to)
			if to.takesDefinitions() {
				offered = append(offered, t)
				request = append(
					request,
					conversation.Tool{Name: t.Name, Parameters: t.normalised, Strict: to.in(suite.Constrained)},
				)
			}
		}
		for _, r := range refusal.Find(p.Name, request) {
			offered[r.Tool].refusals = append(offered[r.Tool].refusals, r)
		}
	}
}

func (t *subject) reportRefusals(kind refusal.Kind) {
	for _, r := range t.refusals {
		if r.Kind == kind {
			t.report(t.spot(r.Part), r.Path, r.Remedy, "%s", r.Message)
		}
	}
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
func HasKnownLimits(p *provider.Provider) bool { return refusal.Known(p.Name) || p.Name == "ollama" }

func checkProviderNames(t *subject) { t.reportRefusals(refusal.Name) }

const (
	ollamaKeeps wordList = "anyOf description enum items properties required type"
	// Nothing is lost with these.
	remarks wordList = "$comment $id $schema title"
)

func checkProviderKeywords(t *subject) {
	t.reportRefusals(refusal.Schema)
	for _, p := range t.targets {
		switch {
		case !p.takesDefinitions() || t.Parameters == nil:
		case p.Name == "ollama":
			checkOllamaProperties(t, "", t.Parameters)
		case p.Name == "gemini" && t.entry.Get("parameters").Given() && cmp.Or(t.entry.Get("parametersJsonSchema"), t.entry.Get("parameters_json_schema")).Given():
			t.report(
				t.Spot,
				"",
				"remove `parameters`",
				"%s has both `parameters` and `parametersJsonSchema`, which gemini refuses",
				t.Name,
			)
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
		t.report(
			t.spot(property.Get(keys[0])),
			path,
			suggestion,
			"ollama drops %s of %s before the model sees it",
			quoted(keys),
			t.label(path),
		)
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
