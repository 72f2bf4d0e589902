package goldenfile

import (
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
)

// word returns a name as one word of a line: bare if it is plain, and otherwise as a JSON string.
func word(name string) string {
	plain := func(r rune) bool { return r > ' ' && r != '"' && r != '\\' && r != '{' && printable.Is(r) }
	if name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !plain(r) }) {
		return name
	}
	return printable.JSON(value.Quote(name))
}

// cutWord is the reverse of word for the start of a line. ok is false if there is no whole word.
func cutWord(line string) (name, rest string, ok bool) {
	if !strings.HasPrefix(line, `"`) {
		name, rest, _ = strings.Cut(line, " ")
		return name, rest, name != ""
	}
	for i := 1; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if line[i] == '"' {
			v, err := value.Parse(line[:i+1])
			return v.Str(), strings.TrimPrefix(line[i+1:], " "), err == nil
		}
	}
	return "", "", false
}

func cutWords(line string) (names []string, ok bool) {
	for line != "" {
		name, rest, ok := cutWord(line)
		if !ok {
			return nil, false
		}
		names = append(names, name)
		line = rest
	}
	return names, true
}

func writeLine(out *strings.Builder, start string, names ...string) {
	out.WriteString(start)
	for _, name := range names {
		out.WriteByte(' ')
		out.WriteString(word(name))
	}
	out.WriteByte('\n')
}
