package suite

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// FileName is the name of a suite's file in its folder.
const FileName = "suite.yaml"

// Load reads a suite from its file or folder; messages call that by name.
// Its error lists every fault with its place.
func Load(location, name string) (*Suite, error) { return load(location, name, true) }

// LoadCommands is Load for `refresh`: it reads the suite's commands, and none of the files that they make.
func LoadCommands(location, name string) (*Suite, error) { return load(location, name, false) }

func load(location, name string, whole bool) (*Suite, error) {
	if info, err := os.Stat(location); err == nil && info.IsDir() {
		location = filepath.Join(location, FileName)
		name = path.Join(name, FileName)
	}
	file, err := source.Read(location, filepath.ToSlash(name))
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(location))
	if err != nil {
		return nil, err
	}
	return parse(file, dir, whole)
}

// Parse is Load for a file that is already read. The files that it names are relative to dir.
func Parse(file *source.File, dir string) (*Suite, error) { return parse(file, dir, true) }

func parse(file *source.File, dir string, whole bool) (*Suite, error) {
	root, err := file.YAML()
	if err != nil {
		return nil, err
	}
	if err := checkVersion(file, root); err != nil {
		return nil, err
	}
	r := newReader(file, dir)
	r.suite.Warnings = file.Warnings
	r.section(root, "suite")
	for i := range root.Kids {
		r.suite.Spots[root.Kids[i].Key] = r.Spot(&root.Kids[i])
	}
	r.readCatalogs(root.Get("catalogs"), whole)
	r.readPrograms(root)
	r.readAgentOptions(root)
	r.readRedact(root.Get("redact"))
	if whole {
		r.readOptions(root)
		r.readContract(root)
		r.readSettings(root.Get("settings"))
		r.readCases(root)
		r.readModels(root.Get("models"))
	}
	if err := r.Faults.Err(); err != nil {
		return nil, err
	}
	return r.suite, nil
}

func newReader(file *source.File, dir string) *reader {
	s := &Suite{
		Name:      filepath.Base(dir),
		Dir:       dir,
		Spot:      source.Spot{File: file},
		Mode:      Native,
		MaxTurns:  1,
		Contract:  contract.Contract{Formats: true},
		Spots:     map[string]source.Spot{},
		caseIndex: map[string]int{},
	}
	parts := source.Reader{File: file, Faults: new(source.Errors)}
	return &reader{contract.Reader{Reader: parts, Contract: &s.Contract}, s}
}

func checkVersion(file *source.File, root *value.Value) error {
	stated := root.Get("callpact")
	switch version := stated.IntOr(0); {
	case stated == nil:
		return file.Errorf(0, "a suite starts with `callpact: %d`, and this file has no such key; add it", Version)
	case version > Version:
		return file.Errorf(int(stated.Offset),
			"suite format %d is newer than this callpact, which reads up to %d; upgrade callpact", version, Version)
	case version < 1:
		return file.Errorf(int(stated.Offset),
			"`callpact` is %s; make it %d, the format's version", stated.Brief(), Version)
	}
	return nil
}

func (r *reader) readOptions(root *value.Value) {
	s := r.suite
	s.Mode = r.Choice(root.Get("mode"), Modes, Native)
	s.System = r.expand(root.Get("system"))
	s.MaxTurns = r.Count(root.Get("max_turns"), 1, 1)
	s.Samples = r.Count(root.Get("samples"), 1, 1)
	s.Formats = r.Flag(root.Get("formats"), true)
	s.Volatile = r.volatile(root.Get("volatile"))
	s.LintIgnore = r.lintIgnore(root.Get("lint_ignore"))
}

func (r *reader) readRedact(v *value.Value) {
	for _, item := range source.OneOrMore(v) {
		if pattern, err := regexp.Compile(r.Text(&item)); err != nil {
			r.Fail(&item, "%v; write the pattern in RE2 syntax", err)
		} else {
			r.suite.Redact = append(r.suite.Redact, pattern)
		}
	}
}

func (r *reader) readPrograms(root *value.Value) {
	s := r.suite
	s.Server = r.server(root.Get("server"))
	s.Agent = []string{}
	if root.Get("agent").Str() != InProcess {
		s.Agent = r.command(root.Get("agent"))
	}
	r.readTests(root)
	s.Partial = s.Agent != nil
	if s.Partial {
		for _, key := range []string{"server", "system", "settings"} {
			if root.Get(key).Given() {
				r.Fail(root.Get(key),
					"`%s` has no effect beside `agent`, whose program holds the conversation; remove one", key)
			}
		}
	}
	timeouts := root.Get("timeouts")
	if timeouts.Given() {
		r.section(timeouts, "timeouts")
	}
	s.Timeouts = Timeouts{
		Start: r.Duration(timeouts.Get("start"), 2*time.Minute),
		Call:  r.Duration(timeouts.Get("call"), 30*time.Second),
		Agent: r.Duration(timeouts.Get("agent"), time.Minute),
	}
	s.ToolFiles = r.paths(root.Get("tools_from"))
}

func (r *reader) paths(v *value.Value) (paths []string) {
	for _, named := range source.OneOrMore(v) {
		location, _ := r.locate(&named)
		paths = append(paths, location)
	}
	return paths
}

func (r *reader) volatile(v *value.Value) (exempt volatile.Set) {
	for _, entry := range source.OneOrMore(v) {
		if err := exempt.Add(r.Text(&entry)); err != nil {
			r.Fail(&entry, "%v; write the pattern in RE2 syntax", err)
		}
	}
	return exempt
}

func (r *reader) lintIgnore(v *value.Value) *value.Value {
	if v.Given() && v.Kind != value.Object {
		r.WrongType(v, "a mapping from a lint rule to the reason for ignoring it")
		return nil
	}
	for _, entry := range v.Members() {
		if entry.Str() == "" {
			r.Fail(&entry, "%q is ignored without a reason; give one as its value", entry.Key)
		}
	}
	return v
}

func (r *reader) readSettings(v *value.Value) {
	r.suite.Settings = value.NewObject()
	if !v.Given() || !r.section(v, "settings") {
		return
	}
	for _, setting := range v.Kids {
		if !setting.Given() || !slices.Contains(Keys["settings"], setting.Key) {
			continue
		}
		switch setting.Key {
		case "max_tokens":
			r.Count(&setting, 1, 0)
		case "seed":
			r.Count(&setting, 0, 0)
		case "tool_choice":
			r.Choice(&setting, append([]string{"auto", "required", "none"}, r.suite.ToolNames()...), "")
		default:
			if setting.Kind != value.Number {
				r.WrongType(&setting, "a number")
			}
		}
		r.suite.Settings = r.suite.Settings.With(setting.Key, &setting)
	}
}

// ModelName returns a model's name in full: PROVIDER/NAME, or script.
func ModelName(typed string) (string, error) {
	if typed == ScriptModel {
		return typed, nil
	}
	model, err := provider.ParseModel(typed)
	if err != nil {
		return "", err
	}
	return model.String(), nil
}

func (r *reader) readModels(v *value.Value) {
	for _, item := range r.List(v) {
		entry, named := &item, &item
		if entry.Kind == value.Object {
			r.section(entry, "model")
			named = r.Need(entry, "model", "entry")
			if named == nil {
				continue
			}
		}
		name, err := r.suite.runModel(r.Text(named))
		r.Faults.Add(err, r.Spot(named))
		m := Model{
			Model:    name,
			Name:     name,
			Spot:     r.Spot(entry),
			Mode:     r.Choice(entry.Get("mode"), Modes, ""),
			Params:   r.Mapping(entry.Get("params")),
			Cases:    r.Texts(entry.Get("cases")),
			Samples:  r.Count(entry.Get("samples"), 1, 0),
			MustPass: r.Flag(entry.Get("must_pass"), false),
		}
		if alias := r.Text(entry.Get("as")); alias == ScriptModel || alias != "" && name == ScriptModel {
			r.Fail(entry.Get("as"), "the scripted run, and no other, is named %q; remove `as`", ScriptModel)
		} else if alias != "" {
			m.Name = alias
		}
		if r.suite.Listed(m.Name) != nil && err == nil {
			r.Fail(entry, "the run %q is listed twice; remove one, or name it apart with `as`", m.Name)
		}
		for _, glob := range source.OneOrMore(entry.Get("cases")) {
			if !slices.ContainsFunc(r.suite.Cases, func(c Case) bool { return Matches([]string{glob.Text}, c.ID) }) {
				r.Fail(&glob, "%q matches no case%s", glob.Text, suggest.HintOrList(glob.Text, r.suite.CaseIDs()))
			}
		}
		r.suite.Models = append(r.suite.Models, m)
	}
}
