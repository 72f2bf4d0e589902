package provider

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// These are the keys of every protocol, since a gateway complains in the terms of the server behind it.
var (
	// conversationKeys hold one case's own content, so a fault in them is no parameter's.
	conversationKeys = itemsKeys()
	essentialKeys    = protocol.All().Gather(func(t *wire.Traits) []string {
		return append([]string{"model", t.ToolsKey}, t.InstructionKeys...)
	})
	parameterGroups = protocol.All().Gather(func(t *wire.Traits) []string { return t.GroupKeys })
)

func itemsKeys() (keys []string) {
	for _, codec := range protocol.All() {
		keys = append(keys, codec.ItemsKey())
	}
	return keys
}

var (
	// everydayWords are parameters too. They count only where a server points at them.
	everydayWords = []string{"n", "user", "text", "format", "stop", "store", "include", "stream"}
	// otherNames are what errors call some parameters, folded.
	otherNames = map[string]string{"think": "thinking", "thinkingconfig": "thinking", "responselogprobs": "logprobs"}
)

// refusedParameter returns the request's parameter that a complaint is about, as --param names it, or "".
func refusedParameter(c complaint, request string) string {
	if c.status != http.StatusBadRequest && c.status != http.StatusUnprocessableEntity {
		return ""
	}
	body, _ := value.ParseLenient(request)
	held := heldParameters(body)
	if named := splitWords(c.report.Get("param").Str()); len(named) > 0 {
		if slices.Contains(conversationKeys, named[0]) {
			return ""
		}
		if name := held[fold(named[0])]; name != "" {
			return name
		}
	}
	if !c.says(parameterRefused) {
		return ""
	}
	for _, word := range splitWords(c.words) {
		if slices.Contains(conversationKeys, word) && c.pointsAt(word) {
			return ""
		}
		if name := held[fold(word)]; name != "" && (!slices.Contains(everydayWords, word) || c.pointsAt(word)) {
			return name
		}
	}
	return ""
}

// pointsAt reports whether the word is quoted, starts a path, or stands alone as in a validator's list.
func (c complaint) pointsAt(word string) bool {
	forms := []string{
		"'" + word + "'",
		`"` + word + `"`,
		"`" + word + "`",
		word + "[",
		"\n" + word + "\n",
		"\n" + word + ".",
		"\n" + word + ":",
	}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains("\n"+c.words+"\n", form) })
}

// heldParameters maps the folded name of each parameter that could be removed to its path.
func heldParameters(request *value.Value) map[string]string {
	held := map[string]string{}
	add := func(key, path string) {
		held[fold(key)] = path
		if other := otherNames[fold(key)]; other != "" && held[other] == "" {
			held[other] = path
		}
	}
	for _, member := range request.Members() {
		switch {
		case slices.Contains(parameterGroups, member.Key):
			for _, key := range member.Keys() {
				add(key, member.Key+"."+key)
			}
		case !slices.Contains(conversationKeys, member.Key) && !slices.Contains(essentialKeys, member.Key):
			add(member.Key, member.Key)
		}
	}
	return held
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// fold makes top_k and topK the same: Gemini takes one and complains of the other.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
