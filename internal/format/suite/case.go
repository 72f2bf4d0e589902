package suite

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Case is one task for a model.
type Case struct {
	ID string
	// Earlier are the turns before the prompt.
	Earlier []Message
	// Prompt is the user's first turn, with Parts if it shows an image. Later are the rest of `turns`.
	Prompt   string
	Parts    []conversation.Part
	Later    []Message
	HasTurns bool
	// Tools is nil where the case is offered all of the suite's. Defined are those among them that are its own.
	Tools, Defined []*contract.Tool
	// Pending is the reason why the case may lack a recording.
	Pending string
	Intent  *value.Value
	Expect  *contract.Expectation
	// Script lists the turns of the script model. A turn is a list of {tool, arguments} or {text}.
	Script *value.Value
	// Faults are as fault.List reads them, or nil.
	Faults *value.Value
	// System and MaxTurns take the place of the suite's, unless they are zero.
	System   string
	MaxTurns int
	// Declared says that a test has begun, and so has told its Expect and Faults.
	Declared bool
	// ToolUses are the places where its marker names a tool.
	ToolUses []contract.ToolUse
	Spot     source.Spot
}

// ImportedCases is where `import` puts the cases of a suite that has no list for them.
const ImportedCases = "imported.jsonl"

func (r *reader) readCases(root *value.Value) {
	// Naming the list would end a suite's being for logs, so such a suite finds it unasked.
	if r.suite.Open {
		if _, err := os.Stat(filepath.Join(r.suite.Dir, ImportedCases)); err == nil {
			root = root.With("cases_from", value.NewString(ImportedCases))
		}
	}
	for _, entry := range r.List(root.Get("cases")) {
		r.readCase(&entry)
	}
	for _, entry := range source.OneOrMore(root.Get("cases_from")) {
		r.readCaseList(&entry)
	}
}

// readCaseList reads one entry of `cases_from`.
func (r *reader) readCaseList(entry *value.Value) {
	named := entry
	if entry.Kind == value.Object {
		r.Section(entry, "entry of `cases_from`", Keys["case_file"])
		named = r.Need(entry, "file", "entry of `cases_from`")
	}
	encoding, known := r.encoding(entry)
	if named == nil || !known {
		return
	}
	location, _ := r.locate(named)
	r.suite.CaseFiles = append(r.suite.CaseFiles, location)
	r.suite.CaseEncodings = append(r.suite.CaseEncodings, encoding)
	list := r.besideIn(encoding, named, entry)
	if list == nil {
		return
	}
	before := len(r.suite.Cases) + len(*r.Faults)
	if extension := strings.ToLower(path.Ext(named.Text)); extension == ".jsonl" || extension == ".ndjson" {
		r.suite.Cases = slices.Grow(r.suite.Cases, strings.Count(list.File.Text, "}\n"))
		r.Faults.Add(list.File.JSONLines(list.readCase), r.Spot(named))
	} else {
		for _, entry := range list.List(list.data()) {
			list.readCase(&entry)
		}
	}
	if len(r.suite.Cases)+len(*r.Faults) == before {
		r.Fail(named, "%s holds no cases; add some, or remove `cases_from`", list.File.Name)
	}
}

func (r *reader) readCase(entry *value.Value) {
	if !r.section(entry, "case") || r.Need(entry, "id", "case") == nil {
		return
	}
	prompt := r.message("user", entry.Get("prompt"))
	c := Case{
		ID: r.Text(entry.Get("id")), Prompt: prompt.Content, Parts: prompt.Parts, Spot: r.Spot(entry),
		Intent: r.Mapping(entry.Get("intent")), Script: r.script(entry.Get("script")),
	}
	own := r.readOffer(&c, entry.Get("tools"))
	c.Expect = own.expectation(entry.Get("expect"), &c)
	own.readTurns(&c, entry)
	own.readFaults(&c, entry.Get("faults"))
	r.readOverrides(&c, entry)
	if pending := entry.Get("pending"); !pending.Is(value.Bool) {
		c.Pending = r.Text(pending)
	} else if pending.True() {
		c.Pending = "no reason given"
	}
	r.readMessages(&c, entry.Get("messages"))
	if !c.hasPrompt() && !c.HasTurns && c.Script == nil && !entry.Get("prompt").Given() && !c.GoesOnFromResults() {
		r.Fail(entry, "the case %q has no `prompt`; add one, or end `messages` with the user's turn", c.ID)
	}
	switch first := r.suite.Case(c.ID); {
	case strings.TrimSpace(c.ID) == "":
		r.Fail(entry.Get("id"), "this case's `id` is empty; give it a name")
	case first != nil:
		r.Fail(entry.Get("id"), "duplicate case id %q, first used at %s; rename one", c.ID, first.Spot.Place())
	default:
		r.suite.caseIndex[c.ID] = len(r.suite.Cases)
		r.suite.Cases = append(r.suite.Cases, c)
	}
}

func (r *reader) readMessages(c *Case, list *value.Value) {
	for _, entry := range r.List(list) {
		if r.section(&entry, "message") {
			c.Earlier = append(c.Earlier, r.earlierMessage(&entry))
		}
	}
	if last := len(c.Earlier) - 1; !c.hasPrompt() && last >= 0 && c.Earlier[last].Role == "user" {
		c.Prompt = c.Earlier[last].Content
		c.Parts = c.Earlier[last].Parts
		c.Earlier = c.Earlier[:last]
	}
	if len(c.Earlier) > 0 && r.suite.Agent != nil {
		r.Fail(list, "an agent is given only the prompt; remove the earlier `messages`")
	}
}

func (r *reader) script(list *value.Value) *value.Value {
	if len(r.List(list)) == 0 {
		return nil
	}
	turns := value.NewArray()
	for i := range list.Kids {
		steps := source.OneOrMore(&list.Kids[i])
		for _, step := range steps {
			// The tool is not looked up: a script may call an unknown one on purpose.
			if r.section(&step, "step") && r.Text(step.Get("tool")) == "" && r.Text(step.Get("text")) == "" {
				r.Fail(&step, "this step has no `tool` and no `text`; add one")
			}
			if arguments := step.Get("arguments"); !arguments.Is(value.String) { // a text is sent as it is
				r.Mapping(arguments)
			}
		}
		turns.Kids = append(turns.Kids, value.Value{Kind: value.Array, Kids: steps})
	}
	return turns
}

func (r *reader) readOverrides(c *Case, entry *value.Value) {
	c.System = r.expand(entry.Get("system"))
	c.MaxTurns = r.Count(entry.Get("max_turns"), 1, 0)
	if c.System != "" && r.suite.Agent != nil {
		r.Fail(entry.Get("system"), "`system` has no effect beside `agent`, whose program has its own; remove it")
	}
}

// GoesOnFromResults reports whether the model first answers the results of earlier calls, and not a prompt.
func (c *Case) GoesOnFromResults() bool {
	return !c.hasPrompt() && len(c.Earlier) > 0 && c.Earlier[len(c.Earlier)-1].Calls != nil
}
