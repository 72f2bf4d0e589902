// Package terminal prints lines for people: coloured on a terminal, and with every argument made safe.
package terminal

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/callpact/callpact/internal/base/printable"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Screen buffers lines until Flush.
type Screen struct {
	out     *bufio.Writer
	colour  bool
	conceal func(string) string
}

// New returns a screen on a stream.
func New(w io.Writer) *Screen {
	return &Screen{
		out:     bufio.NewWriter(w),
		colour:  IsTerminal(w) && os.Getenv("NO_COLOR") == "",
		conceal: func(text string) string { return text },
	}
}

// Conceal puts each text that is printed from now on through a redaction, before it is escaped.
func (s *Screen) Conceal(redaction func(string) string) { s.conceal = redaction }

func (s *Screen) safe(text string) string { return printable.Line(s.conceal(text)) }

// Colour is an ANSI style.
type Colour string

// The colours.
const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

// Span is a text in a colour, as an argument of Line.
type Span struct {
	colour Colour
	text   string
}

// Sprintf returns a span in the colour.
func (c Colour) Sprintf(format string, args ...any) Span {
	return Span{c, fmt.Sprintf(format, args...)}
}

// Line prints one line. A string or Span among the arguments cannot break it, or act on the terminal.
func (s *Screen) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = s.safe(arg)
		case error:
			args[i] = s.safe(arg.Error())
		case Span:
			args[i] = s.paint(arg)
		case []Span:
			parts := make([]string, len(arg))
			for j, span := range arg {
				parts[j] = s.paint(span)
			}
			args[i] = strings.Join(parts, "  ")
		case fmt.Stringer:
			args[i] = s.safe(arg.String())
		}
	}
	s.out.WriteString(inert(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n")
}

// inert keeps a CI runner from taking a line for a command.
func inert(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	return printable.Log(line)
}

// Block prints each line of a text behind a prefix.
func (s *Screen) Block(prefix, text string) {
	text = strings.ReplaceAll(s.conceal(text), "\r\n", "\n")
	for line := range strings.Lines(printable.Block(text)) {
		s.out.WriteString(inert(strings.TrimRight(prefix+line, " \n")) + "\n")
	}
}

func (s *Screen) paint(span Span) string {
	if !s.colour || span.colour == Plain || span.text == "" {
		return s.safe(span.text)
	}
	return "\x1b[" + string(span.colour) + "m" + s.safe(span.text) + "\x1b[0m"
}

// Flush writes out what has been printed.
func (s *Screen) Flush() error { return s.out.Flush() }

// Count returns a number with its noun, such as "1 case" or "2 cases".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const shown = 5
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Argument returns a text as one argument of a shell command.
func Argument(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+:/@="
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune(safe, r) }) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
