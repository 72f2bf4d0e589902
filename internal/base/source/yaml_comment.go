package source

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/callpact/callpact/internal/base/value"
)

const cutAtHash = "YAML reads %s as a comment; put the text in quotes, or a space after the #"

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// isTight reports whether a comment's # stands right before a word, as in an order number or a channel's name.
func isTight(comment string) bool {
	return len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#")
}

// checkComment warns of a value that a # took whole, and of a user's words that end before "# 123".
func (w *yamlWalker) checkComment(key, member *yaml.Node) {
	switch comment := key.LineComment + member.LineComment; {
	case member.Tag == "!!null" && member.Value == "" && isTight(comment):
		w.warn(key, cutAtHash, comment)
	case member.Tag == "!!str" && member.Style == 0 && slices.Contains(spokenKeys, key.Value) &&
		startsWithDigit(strings.TrimPrefix(comment, "# ")):
		w.warn(member, "YAML reads %s as a comment; if it is part of the text, put that in quotes", comment)
	}
}

func (w *yamlWalker) warn(node *yaml.Node, format, comment string) {
	if len(w.open) == 0 && !w.warnings.Full() { // an alias would repeat it
		w.warnings = append(w.warnings, w.file.Errorf(int(w.offset(node)), format, value.NewString(comment).Brief()))
	}
}

// spokenKeys hold what a user says, where "order # 1042" is likelier than a comment.
var spokenKeys = []string{"prompt", "content", "user"}
