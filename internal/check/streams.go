package check

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// destinations are where `check` writes. Text and JSON stream, and the other formats wait for the end.
type destinations struct {
	screens []*terminal.Screen
	lines   []*bufio.Writer
	files   []*os.File
	reports []console.Output
}

func (d *destinations) open(con *console.Console, requests *console.Requests, inputs []string) error {
	requests.KeepLastAmong("text", "json") // as in the other verbs
	outputs, err := requests.Resolve()
	if err != nil {
		return err
	}
	for _, out := range outputs {
		if err := keepApart(out.Path, inputs); err != nil {
			return err
		}
	}
	requests.DiscardEarlier()
	for _, out := range outputs {
		if err := d.add(con, out); err != nil {
			return err
		}
	}
	return nil
}

const outputBytes = 64 << 10

func (d *destinations) add(con *console.Console, out console.Output) error {
	isJSON := out.Format.Name == "json"
	if !isJSON && out.Format.Name != "text" {
		d.reports = append(d.reports, out)
		return nil
	}
	stream := con.Stdout()
	if out.OnScreen() {
		con.JSON = isJSON
	} else {
		file, err := out.Create()
		if err != nil {
			return err
		}
		d.files = append(d.files, file)
		stream = file
	}
	if isJSON {
		d.lines = append(d.lines, bufio.NewWriterSize(stream, outputBytes))
	} else {
		d.screens = append(d.screens, terminal.New(stream))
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

func (d *destinations) print(lines func(*terminal.Screen)) {
	for _, s := range d.screens {
		lines(s)
	}
}

func (d *destinations) writeJSON(line string) {
	for _, lines := range d.lines {
		lines.WriteString(line)
		lines.WriteByte('\n')
	}
}

func (d *destinations) flush() (err error) {
	for _, lines := range d.lines {
		err = errors.Join(err, lines.Flush())
	}
	for _, s := range d.screens {
		err = errors.Join(err, s.Flush())
	}
	return err
}

func (d *destinations) close() error {
	err := d.flush()
	for _, file := range d.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// newSummary returns what the outputs need summed up, or nil if they need nothing.
func (d *destinations) newSummary(s *suite.Suite, dir string, exit *redact.Exit) *Summary {
	if len(d.screens)+len(d.reports) == 0 {
		return nil
	}
	options := SummaryOptions{ImportFlags: importFlags(s, dir), Exit: exit}
	for _, out := range d.reports {
		options.Details = options.Details || out.Format.Details
		options.Cases = options.Cases || out.Format.Details || out.Format.Name == "junit"
	}
	return NewSummary(s, options)
}

// importFlags lead `import` to a suite, which may be nil: by its name if it is in a workspace, or else by its path.
func importFlags(s *suite.Suite, dir string) (flags []string) {
	if s != nil {
		file, folder := s.Spot.File.Name, filepath.Dir(s.Dir)
		path := strings.TrimSuffix(file, "/"+suite.FileName)
		switch {
		case filepath.Base(file) == suite.FileName && filepath.Base(folder) == workspace.Cases:
			path = filepath.Base(s.Dir)
			if w, _ := workspace.Open(dir); w.Root != filepath.Dir(folder) {
				dir = filepath.Dir(folder)
			}
		case !strings.Contains(path, "/"):
			path = "./" + path
		}
		flags = []string{"--suite", path}
	}
	if dir != "" {
		flags = append(flags, "--dir", dir)
	}
	return flags
}
