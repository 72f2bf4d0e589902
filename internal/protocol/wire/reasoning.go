package wire

import "strings"

type reasoningTag struct {
	open, close string
	// prefilled says that a chat template may have written the opening tag, so only the closing one is seen.
	prefilled bool
}

var reasoningTags = [...]reasoningTag{
	{"<think>", "</think>", true},
	{"<thinking>", "</thinking>", true},
	{"<thought>", "</thought>", true},
	{"<reasoning>", "</reasoning>", true},
	{"<seed:think>", "</seed:think>", true},
	{"[THINK]", "[/THINK]", true},
	{"<|channel|>analysis<|message|>", "<|end|>", false},
	{"<|channel>thought", "<channel|>", false},
}

// withoutReasoning drops the blocks in which a model thinks aloud. A tag inside a JSON object is data.
func withoutReasoning(text string) string {
	if !strings.Contains(text, "<") && !strings.Contains(text, "THINK]") {
		return text
	}
	var kept strings.Builder
	var neverClosed [len(reasoningTags)]bool
	from, scanned := 0, 0 // text[from:i] is still to be kept; objects have been sought up to scanned
	for i := 0; i < len(text); i++ {
		if i >= scanned && opensObject(text[i:]) {
			end, closed := objectEnd(text[i:])
			scanned = i + end
			if closed {
				i = scanned - 1
			}
			continue
		}
		if text[i] != '<' && text[i] != '[' || inInlineCode(text, i) {
			continue
		}
		for t, tag := range reasoningTags {
			if tag.prefilled && strings.HasPrefix(text[i:], tag.close) {
				kept.Reset()
				from = i + len(tag.close)
			} else if strings.HasPrefix(text[i:], tag.open) && !neverClosed[t] {
				length := strings.Index(text[i:], tag.close)
				neverClosed[t] = length < 0
				if neverClosed[t] {
					if TrimSpace(text[from:i]) == "" {
						return kept.String() // it ran out of tokens while thinking
					}
					continue
				}
				kept.WriteString(text[from:i])
				from = i + length + len(tag.close)
			} else {
				continue
			}
			i = from - 1
			break
		}
	}
	kept.WriteString(text[from:])
	return kept.String()
}

// inInlineCode reports whether what starts at that offset is being named, as in `<think>`.
func inInlineCode(text string, at int) bool {
	return strings.HasSuffix(text[:at], "`") && !strings.HasSuffix(text[:at], "```")
}
