package suite

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// reader takes typed parts from one file. It collects every fault instead of stopping at the first.
type reader struct {
	suite  *Suite
	file   *source.File
	faults *source.Errors
}

func (r *reader) spot(v *value.Value) source.Spot { return source.Spot{File: r.file, Offset: v.Offset} }

func (r *reader) fail(v *value.Value, format string, args ...any) {
	if !r.faults.Full() {
		*r.faults = append(*r.faults, r.spot(v).Errorf(format, args...))
	}
}

func (r *reader) wrongType(v *value.Value, want string) {
	subject := "this entry"
	if v.Key != "" {
		subject = "`" + v.Key + "`"
	}
	r.fail(v, "%s is %s; make it %s", subject, v.Brief(), want)
}

// section reports whether v is a mapping, and reports the keys that Keys does not list for it.
func (r *reader) section(v *value.Value, name string) bool {
	if !v.Is(value.Object) {
		r.wrongType(v, "a mapping with keys among "+strings.Join(Keys[name], ", "))
		return false
	}
	for i := range v.Kids {
		// An x- key is the user's own, for YAML anchors or other tools.
		if key := v.Kids[i].Key; !slices.Contains(Keys[name], key) && !strings.HasPrefix(key, "x-") && key != "$schema" {
			remedy := suggest.HintOrList(key, Keys[name])
			if !v.Kids[i].Given() && suggest.Nearest(key, Keys[name]) == "" {
				remedy = "; within braces, put a text that holds a comma in quotes"
			}
			r.fail(&v.Kids[i], "unknown key %q in this %s%s", key, name, remedy)
		}
	}
	return true
}

// need returns a member that must be given, and reports it where it is not.
func (r *reader) need(v *value.Value, key, what string) *value.Value {
	if !v.Get(key).Given() {
		r.fail(v, "this %s has no `%s`; add one", what, key)
		return nil
	}
	return v.Get(key)
}

// text returns any scalar as it was typed.
func (r *reader) text(v *value.Value) string {
	if !v.Given() {
		return ""
	}
	if v.Kind >= value.Array {
		r.wrongType(v, "text (in quotes, if it starts with a bracket or holds \": \")")
		return ""
	}
	return v.Text
}

func (r *reader) flag(v *value.Value, fallback bool) bool {
	if !v.Given() {
		return fallback
	}
	if v.Kind != value.Bool {
		r.wrongType(v, "true or false")
	}
	return v.True()
}

func (r *reader) count(v *value.Value, least, fallback int) int {
	if !v.Given() {
		return fallback
	}
	n, ok := v.Int()
	if !ok || n < least {
		r.wrongType(v, fmt.Sprintf("a whole number of %d or more", least))
	}
	return n
}

func (r *reader) duration(v *value.Value, fallback time.Duration) time.Duration {
	if !v.Given() {
		return fallback
	}
	d, err := time.ParseDuration(v.Text)
	if err != nil || d < 0 {
		r.wrongType(v, "a duration with its unit, such as 500ms, 2s or 1m")
	}
	return d
}

func (r *reader) choice(v *value.Value, choices []string, fallback string) string {
	if !v.Given() {
		return fallback
	}
	if !slices.Contains(choices, v.Str()) {
		r.fail(v, "`%s` is %s%s", v.Key, v.Brief(), suggest.HintOrList(v.Str(), choices))
		return fallback
	}
	return v.Text
}

func (r *reader) list(v *value.Value) []value.Value {
	if v.Given() && v.Kind != value.Array {
		r.wrongType(v, "a list")
	}
	return v.Items()
}

// oneOrMore returns a list's elements, or else the value alone.
func oneOrMore(v *value.Value) []value.Value {
	if v.Given() && v.Kind != value.Array {
		return []value.Value{*v}
	}
	return v.Items()
}

func (r *reader) texts(v *value.Value) []string {
	return namesOf(oneOrMore(v), func(item value.Value) string { return r.text(&item) })
}

// mapping returns v if it is a mapping, and nil if it is not given or is reported as something else.
func (r *reader) mapping(v *value.Value) *value.Value {
	if !v.Is(value.Object) {
		if v.Given() {
			r.wrongType(v, "a mapping")
		}
		return nil
	}
	return v
}

func (r *reader) command(v *value.Value) []string {
	if !v.Given() {
		return nil
	}
	if len(v.Items()) == 0 {
		r.wrongType(v, "a list of the program and its arguments, such as [python3, main.py]")
		return nil
	}
	return r.texts(v)
}

// locate returns the path of the file that v names, and its name for messages.
func (r *reader) locate(v *value.Value) (location, name string) {
	relative := strings.ReplaceAll(r.text(v), `\`, "/")
	if filepath.IsAbs(relative) {
		return relative, relative
	}
	return filepath.Join(r.suite.Dir, relative), path.Join(path.Dir(r.suite.Spot.File.Name), relative)
}

// beside returns a reader for the file that v names, or nil after reporting why not.
func (r *reader) beside(v *value.Value) *reader {
	file, err := source.Read(r.locate(v))
	if err != nil {
		r.faults.Add(fmt.Errorf("%w; files are relative to the suite's folder", err), r.spot(v))
		return nil
	}
	return &reader{r.suite, file, r.faults}
}

// data parses the reader's whole file, or returns nil after reporting why not.
func (r *reader) data() *value.Value {
	v, err := r.file.Data()
	if err != nil {
		r.faults.Add(err, source.Spot{File: r.file})
		return nil
	}
	return v
}
