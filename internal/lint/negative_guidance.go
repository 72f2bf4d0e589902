package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/contract"
)

var (
	boundary = pattern(
		`\b(do not|don't|dont|never|(must|should|does|will|can) ?not|(mustn|shouldn|doesn|won|can|isn)'t` +
			`|not (for|to|meant|intended|suitable|suited|designed|appropriate|applicable|valid for|used|use|when|if|on|an?)` +
			`|instead|rather than|unless|except|avoid|prefer|exclud(es|ing)|out of scope|otherwise,? (use|call)` +
			`|only (use|call|invoke|for|when|if|after|once|on|works|applies|to)|(use|used|call|called)( \w+){0,2} only)\b` +
			`|\bonly[.;,)]|(^|[.;] )(only|no) |(^|[.;,:—–-] ?|\(|but )not |\bfor [^.;]+,? (use|call|see) `,
	)
	// These speak of a failure, not of when to choose the tool.
	failureWording = pattern(`\b(if|when|that) [\w ]{0,30}(does not|doesn't|cannot|can't) (exist|be found)`)
)

func checkNegativeGuidance(t *subject) {
	const suggestion = `add a sentence such as "Do not use it for X; use Y instead."`
	text := strings.Join(strings.Fields(strings.ReplaceAll(t.Description, "’", "'")), " ")
	switch {
	case text == "":
		t.report(
			t.Spot,
			"",
			`describe what it does, and `+suggestion,
			"%s has no description, so nothing says when not to use it",
			t.Name,
		)
	case !boundary().MatchString(failureWording().ReplaceAllString(text, "")) && !t.pointsToAnotherTool(text):
		t.report(t.Spot, "", suggestion, "the description of %s does not say when not to use it", t.Name)
	}
}

func (t *subject) pointsToAnotherTool(text string) bool {
	return slices.ContainsFunc(t.suite.Tools, func(other *contract.Tool) bool {
		// A name of one word, such as "search", turns up in prose by chance.
		return !strings.Contains(t.Name, other.Name) && strings.Contains(text, other.Name) &&
			len(naming.Words(other.Name)) > 1
	})
}
