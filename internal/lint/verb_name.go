package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/contract"
)

const (
	vagueVerbs   wordList = "do handle manage perform"
	vagueObjects wordList = "action anything data function helper info it object something stuff thing things tool util"
	// After one of these a word such as "order" reads as a noun.
	attributes wordList = "agent api data details handler helper history id info manager service tool"
)

var (
	secondVerb     = pattern(`^[^.]*?(?:,? or|,? and|,) (\pL+)`)
	versionWord    = pattern(`^v?\d+$`)
	verbThenObject = pattern(`^\s*(\pL+?)(?:e?s)? (?:a|an|the|one|all|each|every|this) `)
)

func checkVerbName(t *subject) {
	words := slices.DeleteFunc(ownWords(t.Name), versionWord().MatchString)
	verb := t.verbIndex(words)
	if all := naming.Words(t.Name); verb < 0 && len(all) > 1 && isPlainVerb(all[0]) {
		words, verb = all, 0 // the namespace is the verb, as in convert.inch_to_cm
	}
	if verb < 0 {
		t.report(
			t.Spot,
			"",
			t.betterName("", words),
			"the name %s does not start with a verb, so it does not say what the tool does",
			t.Name,
		)
		return
	}
	objects := slices.Delete(slices.Clone(words), verb, verb+1)
	switch {
	case vagueVerbs.has(words[verb]):
		t.report(t.Spot, "", t.betterName("", objects), "the verb %q in %s could mean any action", words[verb], t.Name)
	case !slices.ContainsFunc(objects, func(word string) bool { return !vagueObjects.has(word) }):
		t.report(t.Spot, "", t.betterName(words[verb], nil), "the name %s does not say what the tool acts on", t.Name)
	}
}

// verbIndex returns the position of the name's verb, or -1. A plain verb may follow a prefix
// (slack_send_message) or its object (web_search).
func (t *subject) verbIndex(words []string) int {
	if len(words) == 0 {
		return -1
	}
	first := words[0]
	readsAsNoun := isNounOrVerb(first) && len(words) == 2 && (attributes.has(words[1]) || words[1] == "status") &&
		openingVerb(t.Description) != first
	plain := slices.IndexFunc(words, isPlainVerb)
	if plain >= 0 && !vagueVerbs.has(first) &&
		(plain == 0 || !isVerb(first)) {
		return plain
	}
	if isVerb(first) && !readsAsNoun || vagueVerbs.has(first) || t.usesAsVerb(first) || t.opensWithPhrasalVerb(first) {
		return 0
	}
	if len(words) > 1 && (isVerb(words[1]) || vagueVerbs.has(words[1])) && t.isSharedPrefix(first) {
		return 1
	}
	// The description settles a word that could be either, as in array_sort: "Sorts a list".
	// A name with a version in it is an endpoint's, and gets no such benefit of the doubt.
	if slices.ContainsFunc(naming.Words(t.Name), versionWord().MatchString) {
		return -1
	}
	opening := openingVerb(t.Description)
	return slices.IndexFunc(words, func(word string) bool {
		return word == opening || strings.HasSuffix(word, "ize") && isVerb(word)
	})
}

// isSharedPrefix reports whether a word starts the name of each of several tools, as a server's name does.
func (t *subject) isSharedPrefix(word string) bool {
	return len(t.suite.Tools) > 2 && !slices.ContainsFunc(t.suite.Tools, func(other *contract.Tool) bool {
		return !strings.HasPrefix(strings.ToLower(other.Name), word)
	})
}

// usesAsVerb recognises a verb that no list has, from a description such as "Water the plants".
func (t *subject) usesAsVerb(word string) bool {
	match := verbThenObject().FindStringSubmatch(t.Description)
	return match != nil && (strings.EqualFold(match[1], word) || strings.EqualFold(match[1]+"e", word))
}

// opensWithPhrasalVerb recognises a verb such as handover, from "Hand over the shift".
func (t *subject) opensWithPhrasalVerb(word string) bool {
	const particles wordList = "back down in off on out over up"
	words := naming.Words(t.Description)
	return len(words) > 1 && particles.has(words[1]) &&
		(words[0]+words[1] == word || strings.TrimSuffix(words[0], "s")+words[1] == word)
}

// betterName suggests a name from what is known. VERB and OBJECT stand for the rest.
func (t *subject) betterName(verb string, objects []string) string {
	objects = slices.DeleteFunc(slices.Clone(objects), vagueObjects.has)
	last := lastWord(objects)
	if verb == "" && len(objects) > 1 && writeNouns.has(last) &&
		!readVerbs.has(openingVerb(t.Description)) {
		verb = last
		objects = objects[:len(objects)-1]
	}
	verb = cmp.Or(verb, openingVerb(t.Description))
	switch verb {
	case "return":
		verb = "get"
	case "", "use", "process":
		verb = "VERB"
	}
	// A name that promises only to read is a trap on a tool that may write.
	if (readVerbs.has(verb) || readNouns.has(verb)) && t.mayWrite() {
		verb = "VERB"
	}
	objects = slices.DeleteFunc(objects, func(word string) bool { return word == verb })
	return "name it for one action and its object: " + verb + "_" + cmp.Or(strings.Join(objects, "_"), "OBJECT")
}

// mayWrite goes by what the tool declares, else by a second verb, as in "Get or set the size".
func (t *subject) mayWrite() bool {
	if t.Writes != nil {
		return *t.Writes
	}
	second := secondVerb().FindStringSubmatch(t.Description)
	return t.entry.Get("annotations").Get("destructiveHint").True() ||
		second != nil && writeVerbs.has(openingVerb(second[1]))
}
