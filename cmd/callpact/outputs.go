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

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
)

// output is one format, and its file or "" for standard output.
type output struct {
	format report.Format
	path   string
}

// requestedOutputs are the --format and --output flags, as they were given.
type requestedOutputs struct {
	formats []string
	paths   []string
	// follows holds, for each path, the index of the format given last before it.
	follows []int
}

func formatNames() (names []string) {
	for _, format := range report.Formats {
		names = append(names, format.Name)
	}
	return names
}

func outputFlags(in *invocation) *requestedOutputs {
	r := &requestedOutputs{}
	in.Func("format", "a `name` among "+strings.Join(formatNames(), ", ")+"; NAME=FILE writes it to a file (repeatable)", func(text string) error {
		if strings.Contains(text, "=") {
			r.formats = append(r.formats, text)
		} else {
			r.formats = append(r.formats, strings.Split(text, ",")...)
		}
		return nil
	})
	in.Func("output", "write the format named before it to this `file`", func(path string) error {
		r.paths, r.follows = append(r.paths, path), append(r.follows, max(0, len(r.formats)-1))
		return nil
	})
	return r
}

func (r *requestedOutputs) resolve() (outputs []output, err error) {
	for _, text := range r.formats {
		name, path, _ := strings.Cut(text, "=")
		index := slices.Index(formatNames(), name)
		if index < 0 {
			return nil, fmt.Errorf("unknown format %q%s", name, suggest.HintOrList(name, formatNames()))
		}
		outputs = append(outputs, output{report.Formats[index], path})
	}
	for i, path := range r.paths {
		switch {
		case len(r.formats) == 0:
			fitting := slices.IndexFunc(report.Formats, func(f report.Format) bool { return f.Extension != "" && f.Extension == filepath.Ext(path) })
			outputs = append(outputs, output{report.Formats[max(0, fitting)], path})
		case len(r.paths) == len(r.formats) && outputs[i].path == "":
			outputs[i].path = path
		case outputs[r.follows[i]].path == "":
			outputs[r.follows[i]].path = path
		default:
			return nil, fmt.Errorf("--output %s has no format of its own; write --format NAME=%s", path, path)
		}
	}
	return shareStandardOutput(outputs)
}

// discardEarlier empties the files of an earlier run's reports, so that a run that fails or is killed leaves no green one.
func (r *requestedOutputs) discardEarlier() {
	paths := slices.Clone(r.paths)
	for _, text := range r.formats {
		_, path, _ := strings.Cut(text, "=")
		paths = append(paths, path)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != "-" {
			_ = os.Truncate(path, 0) // writing the report says why not
		}
	}
}

// shareStandardOutput gives the screen the text report if nothing else has it. Only text and annotations can share it.
func shareStandardOutput(outputs []output) ([]output, error) {
	var onScreen []string
	for _, o := range outputs {
		if o.onScreen() {
			onScreen = append(onScreen, o.format.Name)
		}
	}
	if len(onScreen) == 0 {
		return append(outputs, output{format: report.Formats[0]}), nil
	}
	if len(onScreen) > 1 && slices.ContainsFunc(onScreen, func(name string) bool { return name != "text" && name != "github" }) {
		return nil, fmt.Errorf("%s cannot share standard output; give all but one a file, as in --format %s=FILE", strings.Join(onScreen, " and "), onScreen[1])
	}
	return outputs, nil
}

func (o output) write(stdout io.Writer, result *outcome.Report, options report.Options) error {
	if o.onScreen() {
		return o.format.Write(stdout, result, options)
	}
	file, err := o.create()
	if err == nil {
		buffered := bufio.NewWriter(file)
		err = errors.Join(o.format.Write(buffered, result, options), buffered.Flush(), file.Close())
	}
	if err != nil {
		return o.cannotWrite(err)
	}
	return nil
}

func (o output) onScreen() bool { return o.path == "" || o.path == "-" }

// create opens the file in place, since it may be a device or one that a CI runner holds open.
func (o output) create() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(o.path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(o.path)
}

func (o output) cannotWrite(err error) error {
	return fmt.Errorf("the %s report cannot be written: %w; choose another file", o.format.Name, err)
}
