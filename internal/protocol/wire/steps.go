package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
)

// These forms have no marker that prose could not have too, so they count only for a tool on offer.
var (
	// reactStep is `Action: NAME` and then `Action Input:`. CrewAI's names may have spaces.
	reactStep = dfa.New(`(?m)(?:^|[.!] )[ \t*#]*Action ?\d*\**:([^\n]+?),?\s+[*#]*Action ?\d*[ _]Input ?\d*\**:`)
	// toolCode is Gemini's Python, in a block of its own or by its module's name.
	toolCode = dfa.New("(?:(?:```|<|(?m:^))tool_code>?\\s+(?:print\\()?(?:\\w+\\.)*|print\\(default_api\\.)([\\w-]+)\\(")
	// jsonStep is an action in JSON, as LangChain and smolagents ask for it.
	jsonStep = dfa.New("(?m)^Action:\\s*(?:```\\w*\\s*)?\\{|\"action_input\"\\s*:")
)

// noTools are what a model writes for a step that calls none.
var noTools = []string{"", "none", "n/a", "final answer"}

func namesTool(name string) bool { return !slices.Contains(noTools, strings.ToLower(name)) }

// mayHaveStep is false for most prose, and far quicker than the patterns.
func mayHaveStep(text string) bool {
	return strings.Contains(text, "Action") ||
		strings.Contains(text, "_code") || strings.Contains(text, "_api.") || strings.Contains(text, "_input")
}

// HasStep reports whether a text has the form of a call, in a way that agents without native tools ask for.
func HasStep(text string) bool {
	return mayHaveStep(text) &&
		(reactStep.MatchString(text) || toolCode.MatchString(text) || jsonStep.MatchString(text))
}

// stepCalls returns the tools on offer that a text calls in ReAct's lines, or in Gemini's Python.
func stepCalls(text string, offered func(string) bool) (tools []string) {
	for _, form := range []*dfa.Pattern{reactStep, toolCode} {
		for _, match := range form.FindAllStringSubmatch(text) {
			if name := strings.Trim(match[1], " \t\r*`'\"[]()"); namesTool(name) && offered(name) {
				tools = append(tools, name)
			}
		}
	}
	return tools
}
