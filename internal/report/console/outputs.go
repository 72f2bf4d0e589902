package console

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

// Output is one format of a report, and its file or "" for standard output.
type Output struct {
	Format report.Format
	Path   string
}

// Requests are the --format and --output flags, as they were given.
type Requests struct {
	formats []string
	paths   []string
	// follows holds, for each path, the index of the format given last before it.
	follows []int
}

// AddFormat takes a --format flag: names with commas between them, or NAME=FILE.
func (r *Requests) AddFormat(text string) {
	if strings.Contains(text, "=") {
		r.formats = append(r.formats, text)
	} else {
		r.formats = append(r.formats, strings.Split(text, ",")...)
	}
}

// AddPath takes an --output flag.
func (r *Requests) AddPath(path string) {
	r.paths = append(r.paths, path)
	r.follows = append(r.follows, max(0, len(r.formats)-1))
}

// KeepLastAmong lets the last format win, where only those are asked for, and all of the screen.
func (r *Requests) KeepLastAmong(names ...string) {
	isOther := func(name string) bool { return !slices.Contains(names, name) }
	if len(r.paths) == 0 && !slices.ContainsFunc(r.formats, isOther) {
		r.formats = r.formats[max(0, len(r.formats)-1):]
	}
}

// Resolve pairs each format with its file.
func (r *Requests) Resolve() (outputs []Output, err error) {
	names := report.FormatNames()
	for _, text := range r.formats {
		name, path, _ := strings.Cut(text, "=")
		index := slices.Index(names, name)
		if index < 0 {
			return nil, fmt.Errorf("unknown format %q%s", name, suggest.HintOrList(name, names))
		}
		outputs = append(outputs, Output{report.Formats[index], path})
	}
	for i, path := range r.paths {
		switch {
		case len(r.formats) == 0:
			outputs = append(outputs, Output{formatFor(path), path})
		case len(r.paths) == len(r.formats) && outputs[i].Path == "":
			outputs[i].Path = path
		case outputs[r.follows[i]].Path == "":
			outputs[r.follows[i]].Path = path
		default:
			return nil, fmt.Errorf("--output %s has no format of its own; write --format NAME=%s", path, path)
		}
	}
	return shareStandardOutput(outputs)
}

// formatFor returns the format of a file's extension, or else the default.
func formatFor(path string) report.Format {
	fits := func(f report.Format) bool { return f.Extension != "" && f.Extension == filepath.Ext(path) }
	return report.Formats[max(0, slices.IndexFunc(report.Formats, fits))]
}

// DiscardEarlier empties the files of an earlier run's reports, so that a run that fails or is killed
// leaves no green one.
func (r *Requests) DiscardEarlier() {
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
func shareStandardOutput(outputs []Output) ([]Output, error) {
	var onScreen []string
	for _, o := range outputs {
		if o.OnScreen() {
			onScreen = append(onScreen, o.Format.Name)
		}
	}
	if len(onScreen) == 0 {
		return append(outputs, Output{Format: report.Formats[0]}), nil
	}
	standsAlone := func(name string) bool { return name != "text" && name != "github" }
	if len(onScreen) > 1 && slices.ContainsFunc(onScreen, standsAlone) {
		const format = "%s cannot share standard output; give all but one a file, as in --format %s=FILE"
		return nil, fmt.Errorf(format, strings.Join(onScreen, " and "), onScreen[1])
	}
	return outputs, nil
}

// WriteReplay writes a replay's report to each output. all unfolds long lists.
func (c *Console) WriteReplay(outputs []Output, result *outcome.Report, all bool) error {
	options := report.Options{All: all, Prefix: linkPrefix(result.Root)}
	result = result.Concealed()
	for _, o := range outputs {
		if err := c.write(o, func(w io.Writer) error { return o.Format.Write(w, result, options) }); err != nil {
			return err
		}
	}
	return nil
}

// WriteChecked writes the report of `check` to each output. One that fails spares no other.
func (c *Console) WriteChecked(outputs []Output, result *outcome.Checked, all bool) (err error) {
	here, _ := os.Getwd() // without it, links have no prefix
	options := report.Options{All: all, Prefix: linkPrefix(here)}
	for _, o := range outputs {
		render := func(w io.Writer) error { return o.Format.WriteChecked(w, result, options) }
		err = errors.Join(err, c.write(o, render))
	}
	return err
}

func (c *Console) write(o Output, render func(io.Writer) error) error {
	if o.OnScreen() {
		return render(c.stdout)
	}
	file, err := o.Create()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return o.explain(errors.Join(render(buffered), buffered.Flush(), file.Close()))
}

// OnScreen reports whether the output is standard output.
func (o Output) OnScreen() bool { return o.Path == "" || o.Path == "-" }

// Create opens the file in place, since it may be a device or one that a CI runner holds open.
func (o Output) Create() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(o.Path), 0o755); err != nil {
		return nil, o.explain(err)
	}
	file, err := os.Create(o.Path)
	return file, o.explain(err)
}

func (o Output) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the %s report cannot be written: %w; choose another file", o.Format.Name, err)
}

// linkPrefix leads to the workspace from the root of the repository, where annotations start their paths.
func linkPrefix(root string) string {
	for top := root; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err != nil {
			continue
		}
		if relative, err := filepath.Rel(top, root); err == nil && relative != "." {
			return filepath.ToSlash(relative) + "/"
		}
		break
	}
	return ""
}
