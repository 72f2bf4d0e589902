package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// checkOutputs are where `check` writes. Text and JSON stream, and the other formats wait for the end.
type checkOutputs struct {
	screens []*terminal.Screen
	lines   []*bufio.Writer
	files   []*os.File
	reports []output
}

func (o *checkOutputs) open(in *invocation, requested *requestedOutputs, inputs []string) error {
	// Where text and JSON are both asked of the screen, the last one wins, as in the other verbs.
	if len(requested.paths) == 0 && !slices.ContainsFunc(requested.formats, func(name string) bool { return name != "text" && name != "json" }) {
		requested.formats = requested.formats[max(0, len(requested.formats)-1):]
	}
	outputs, err := requested.resolve()
	if err != nil {
		return err
	}
	for _, out := range outputs {
		if err := keepApart(out.path, inputs); err != nil {
			return err
		}
	}
	requested.discardEarlier()
	for _, out := range outputs {
		name, stream := out.format.Name, in.stdout
		if name != "text" && name != "json" {
			o.reports = append(o.reports, out)
			continue
		}
		if out.onScreen() {
			in.format = name
		} else {
			file, err := out.create()
			if err != nil {
				return out.cannotWrite(err)
			}
			stream, o.files = file, append(o.files, file)
		}
		if name == "json" {
			o.lines = append(o.lines, bufio.NewWriter(stream))
		} else {
			o.screens = append(o.screens, terminal.New(stream))
		}
	}
	return nil
}

// keepApart refuses an output that would overwrite an input, or be read as one.
func keepApart(path string, inputs []string) error {
	existing, _ := os.Stat(path)
	absolute, _ := filepath.Abs(path)
	isLog := slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path)))
	for _, input := range inputs {
		info, err := os.Stat(input)
		if err != nil {
			continue
		}
		folder, _ := filepath.Abs(input)
		within, _ := filepath.Rel(folder, absolute)
		if info.Mode().IsRegular() && os.SameFile(info, existing) || info.IsDir() && isLog && filepath.IsLocal(within) {
			return fmt.Errorf("%s would be both read and written; give the output a file apart from %s", path, input)
		}
	}
	return nil
}

func (o *checkOutputs) print(lines func(*terminal.Screen)) {
	for _, s := range o.screens {
		lines(s)
	}
}

func (o *checkOutputs) writeJSON(text string) {
	for _, lines := range o.lines {
		lines.WriteString(text)
	}
}

func (o *checkOutputs) flush() (err error) {
	for _, lines := range o.lines {
		err = errors.Join(err, lines.Flush())
	}
	for _, s := range o.screens {
		err = errors.Join(err, s.Flush())
	}
	return err
}

func (o *checkOutputs) close() error {
	err := o.flush()
	for _, file := range o.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (o *checkOutputs) writeReports(stdout io.Writer, result *outcome.Report, options report.Options) error {
	err := o.flush()
	for _, out := range o.reports {
		err = errors.Join(err, out.write(stdout, result, options))
	}
	return err
}

// newSummary returns what the outputs need summed up, or nil if they need nothing.
func (o *checkOutputs) newSummary(s *suite.Suite, dir string) *check.Summary {
	if len(o.screens)+len(o.reports) == 0 {
		return nil
	}
	options := check.SummaryOptions{ImportFlags: importFlags(s, dir)}
	for _, out := range o.reports {
		options.Details = options.Details || out.format.Details
		options.Cases = options.Cases || out.format.Details || out.format.Name == "junit"
	}
	return check.NewSummary(s, options)
}

// importFlags lead `import` to a suite, which may be nil: by its name if it is in a workspace, or else by its path.
func importFlags(s *suite.Suite, dir string) (flags []string) {
	if s != nil {
		file, folder := s.Spot.File.Name, filepath.Dir(s.Dir)
		if filepath.Base(file) == suite.FileName && filepath.Base(folder) == workspace.Cases {
			flags = []string{"--suite", filepath.Base(s.Dir)}
			if w, _ := workspace.Open(dir); w.Root != filepath.Dir(folder) {
				dir = filepath.Dir(folder)
			}
		} else if path := strings.TrimSuffix(file, "/"+suite.FileName); strings.Contains(path, "/") {
			flags = []string{"--suite", path}
		} else {
			flags = []string{"--suite", "./" + path}
		}
	}
	if dir != "" {
		flags = append(flags, "--dir", dir)
	}
	return flags
}

// ticker keeps a line of progress at the foot of a terminal, and writes nothing to anything else.
type ticker struct {
	stream  io.Writer
	visible bool
}

func newTicker(stream io.Writer) *ticker {
	if !terminal.IsTerminal(stream) {
		stream = io.Discard
	}
	return &ticker{stream: stream}
}

func (t *ticker) show(records int) {
	t.visible = true
	fmt.Fprintf(t.stream, "\rChecked %s…", terminal.Count(records, "record"))
}

func (t *ticker) clear() {
	if t.visible {
		fmt.Fprint(t.stream, "\r\x1b[K")
	}
	t.visible = false
}
