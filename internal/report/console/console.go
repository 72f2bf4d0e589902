// Package console holds a verb's streams. Whatever leaves through them passes the exit's redaction.
package console

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Console is where one run of a verb reads and prints.
type Console struct {
	Stdin io.Reader
	// Out takes results, and Log progress and errors. Both conceal the arguments of each line.
	Out, Log *terminal.Screen
	// JSON says that results are wanted as a JSON document.
	JSON bool

	stdout, stderr io.Writer
	patterns       []*regexp.Regexp
	exit           *redact.Exit
	// serving is held by the methods that many goroutines may call.
	serving sync.Mutex
}

// New returns a console that conceals the environment's secrets.
func New(stdin io.Reader, stdout, stderr io.Writer) *Console {
	c := &Console{Stdin: stdin, Out: terminal.New(stdout), Log: terminal.New(stderr), stdout: stdout, stderr: stderr}
	c.Cover(nil)
	return c
}

// Cover conceals what those patterns match too, from now on.
func (c *Console) Cover(patterns []*regexp.Regexp) {
	for _, pattern := range patterns {
		same := func(known *regexp.Regexp) bool { return known.String() == pattern.String() }
		if !slices.ContainsFunc(c.patterns, same) {
			c.patterns = append(c.patterns, pattern)
		}
	}
	c.exit = outcome.Exit(c.patterns)
	c.Out.Conceal(c.exit.Text)
	c.Log.Conceal(c.exit.Text)
}

// Exit returns the redaction of all that the console covers.
func (c *Console) Exit() *redact.Exit { return c.exit }

// Stdout returns standard output itself, for what has passed an exit already.
func (c *Console) Stdout() io.Writer { return c.stdout }

// Stderr returns a stream that conceals each write to standard error.
func (c *Console) Stderr() io.Writer { return concealedStderr{c} }

type concealedStderr struct{ console *Console }

func (s concealedStderr) Write(text []byte) (int, error) {
	_, err := io.WriteString(s.console.stderr, s.console.exit.Text(string(text)))
	return len(text), err
}

// StatusLine returns the line at the foot of a terminal that shows progress.
func (c *Console) StatusLine() *terminal.StatusLine { return terminal.NewStatusLine(c.stderr) }

// WriteJSON writes a document whose keys and numbers are callpact's own. One with outside values goes through Show.
func (c *Console) WriteJSON(document *value.Value) error {
	return report.WriteJSON(c.stdout, c.exit.Strings(document))
}

// Result is the model of a verb's output, with both its forms.
type Result interface {
	Print(*terminal.Screen)
	Value() *value.Value
}

// Show conceals a result, and then renders it.
func (c *Console) Show(result Result) error {
	result = redact.Conceal(c.exit, result)
	if c.JSON {
		return report.WriteJSON(c.stdout, result.Value())
	}
	err := c.Out.Flush()
	screen := terminal.New(c.stdout)
	result.Print(screen)
	return errors.Join(err, screen.Flush())
}

// Sections is a result in parts: a JSON list under a key, or texts with a blank line between them.
type Sections[Section Result] struct {
	key   string
	Parts []Section
}

// SectionsOf returns the result with those parts.
func SectionsOf[Section Result](key string, parts []Section) Sections[Section] {
	return Sections[Section]{key, parts}
}

// Print prints each part.
func (s Sections[Section]) Print(screen *terminal.Screen) {
	for i, part := range s.Parts {
		if i > 0 {
			screen.Line("")
		}
		part.Print(screen)
	}
}

// Value returns the list under its key.
func (s Sections[Section]) Value() *value.Value {
	return value.NewObject(s.key, value.Map(s.Parts, Section.Value))
}

// Close writes out what is left, and then the verb's error. It reports whether all went well.
func (c *Console) Close(err error) bool {
	err = errors.Join(err, c.Out.Flush())
	if err != nil {
		c.Log.Block("", err.Error())
	}
	_ = c.Log.Flush() // there is nowhere left to report that
	return err == nil
}

// Notice prints a message at once. Many goroutines may call it, and ReloadSuite.
func (c *Console) Notice(message string) {
	c.serving.Lock()
	defer c.serving.Unlock()
	c.Log.Block("", message)
	_ = c.Log.Flush() // there is nowhere to report that
}
