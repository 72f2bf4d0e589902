package redact

import (
	"regexp"
	"strings"
)

// flatCredential is one in a text that is no JSON.
type flatCredential struct {
	name       string
	start, end int
	// isDoubtful is set under a name, such as `code`, that harmless values have too.
	isDoubtful bool
}

// Each of these has the credential in its last group that matches.
var (
	userInfo      = regexp.MustCompile(`^//(?:[^\s/?#:@]*:)?([^\s/?#"'<>]+)@`)
	parameter     = regexp.MustCompile(`^(\[redacted[^\]]*\]|[^\s&#"'<>\])]+)`)
	assigned      = regexp.MustCompile(`^ ?(?:"([^"\n]*)"|'([^'\n]*)')|^(\[redacted[^\]]*\]|[^\s&;,"'<>\])]+)`)
	quoted        = regexp.MustCompile(`^ ?(?:"([^"\n]*)"|'([^'\n]*)')`)
	restOfLine    = regexp.MustCompile(`^ ?([^\s"'][^\r\n"']*)`)
	lastWord      = regexp.MustCompile(`^ (\S+)\r?(?:\n|$)`)
	elementText   = regexp.MustCompile(`^\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*[^<\s])\s*</)`)
	nameAttribute = regexp.MustCompile(`(?i)\s(?:name|key)=["']([^"']+)["']`)
	bearer        = regexp.MustCompile(`\bBearer ([\w.~+/=-]{12,})`)
)

// flatCredentials finds those in URLs, forms, XML, lines of headers, and settings as programs print them.
func flatCredentials(text string) (found []flatCredential) {
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "=:>")
		if i < 0 {
			break
		}
		at += i + 1
		name, shape := afterSeparator(text[:at], text[at:])
		if shape == nil {
			continue
		}
		start, end := lastGroup(shape.FindStringSubmatchIndex(text[at:]))
		if start == end || name == "code" && end-start < ShortestSecret {
			continue
		}
		isDoubtful := name == "code" || name == "key" && end-start < shortestKey
		found = append(found, flatCredential{name, at + start, at + end, isDoubtful})
		at += end
	}
	if strings.Contains(text, "Bearer ") {
		for _, match := range bearer.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, flatCredential{start: match[2], end: match[3]})
		}
	}
	return found
}

func lastGroup(match []int) (start, end int) {
	for i := len(match) - 2; i >= 2; i -= 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return 0, 0
}

// afterSeparator returns the name and the shape of the credential that follows a =, : or >, if one does.
func afterSeparator(before, after string) (name string, shape *regexp.Regexp) {
	before, separator := before[:len(before)-1], before[len(before)-1]
	if separator == '>' {
		name = secretTag(before)
		if name == "" {
			return "", nil
		}
		return name, elementText
	}
	before = strings.TrimRight(before, ` "'`)
	lead := strings.TrimRightFunc(before, isInName)
	name = before[len(lead):]
	switch {
	case separator == ':' && strings.HasPrefix(after, "//"):
		return "", userInfo
	case separator == ':':
		return name, afterColon(lead, name, after)
	case endsInAny(lead, []string{"?", "&", "&amp;", "#"}) && (namesSecretParameter(name) || name == "code"):
		return name, parameter
	case namesCredential(name), strings.EqualFold(name, "value") && secretTag(lead) != "":
		return name, assigned
	}
	return "", nil
}

func isInName(r rune) bool {
	return r == '_' || r == '-' || r == '.' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// afterColon takes a quoted value, a header's line or a setting's one word, and leaves a sentence.
func afterColon(lead, name, after string) *regexp.Regexp {
	lead = strings.TrimRight(lead, " \t")
	switch {
	case !namesCredential(name) || strings.HasPrefix(after, ":"):
		return nil
	case quoted.MatchString(after):
		return quoted
	case strings.Contains(name, "-") || endsInAny(folded(name), []string{"authorization", "cookie"}):
		return restOfLine
	case lead == "" || strings.HasSuffix(lead, "\n"):
		return lastWord
	}
	return nil
}

// secretTag returns the credential that the XML tag which a text ends in is named for, or "".
func secretTag(text string) string {
	const longestTag = 512
	text = text[max(0, len(text)-longestTag):]
	start := strings.LastIndexAny(text, "<>")
	if start < 0 || text[start] != '<' {
		return ""
	}
	tag := text[start+1:]
	words := strings.Fields(tag)
	if len(words) == 0 || strings.HasPrefix(tag, "/") || strings.HasSuffix(tag, "/") {
		return ""
	}
	if namesCredential(words[0]) {
		return words[0]
	}
	if named := nameAttribute.FindStringSubmatch(tag); named != nil && namesCredential(named[1]) {
		return named[1]
	}
	return ""
}
