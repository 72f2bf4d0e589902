package suite

import (
	"path"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// Case is one task for a model.
type Case struct {
	ID string
	// Earlier are the turns before the prompt.
	Earlier []Message
	Prompt  string
	// Pending is the reason why the case may lack a recording.
	Pending string
	Intent  *value.Value
	Expect  *Expectation
	// Script lists the turns of the script model. A turn is a list of {tool, arguments} or {text}.
	Script *value.Value
	Spot   source.Spot
}

// Message is one turn of text.
type Message struct{ Role, Content string }

// Expectation is what a case's conversation should come to.
type Expectation struct {
	// Tools is nil where any calls will do, and empty where there must be none.
	Tools []string
	// Order is exact, subsequence or any.
	Order string
	// Arguments and Output are keyed by tool.
	Arguments, Output *value.Value
	// The thresholds are absent where they do not apply.
	MaxCalls, MaxTokens, MaxSeconds *value.Value

	Meaning *value.Value
	Spot    source.Spot
}

func (r *reader) readCases(root *value.Value) {
	for _, entry := range r.list(root.Get("cases")) {
		r.readCase(&entry)
	}
	for _, named := range oneOrMore(root.Get("cases_from")) {
		list := r.beside(&named)
		if list == nil {
			continue
		}
		before := len(r.suite.Cases) + len(*r.faults)
		if extension := strings.ToLower(path.Ext(named.Text)); extension == ".jsonl" || extension == ".ndjson" {
			r.faults.Add(list.file.JSONLines(list.readCase), r.spot(&named))
		} else {
			for _, entry := range list.list(list.data()) {
				list.readCase(&entry)
			}
		}
		if len(r.suite.Cases)+len(*r.faults) == before {
			r.fail(&named, "%s holds no cases; add some, or remove `cases_from`", list.file.Name)
		}
	}
}

func (r *reader) readCase(entry *value.Value) {
	if !r.section(entry, "case") || r.need(entry, "id", "case") == nil {
		return
	}
	c := Case{
		ID: r.text(entry.Get("id")), Prompt: r.expand(entry.Get("prompt")), Spot: r.spot(entry),
		Intent: r.mapping(entry.Get("intent")), Expect: r.expectation(entry.Get("expect")), Script: r.script(entry.Get("script")),
	}
	if pending := entry.Get("pending"); !pending.Is(value.Bool) {
		c.Pending = r.text(pending)
	} else if pending.True() {
		c.Pending = "no reason given"
	}
	r.readMessages(&c, entry.Get("messages"))
	if c.Prompt == "" && c.Script == nil && !entry.Get("prompt").Given() {
		r.fail(entry, "the case %q has no `prompt`; add one, or end `messages` with the user's turn", c.ID)
	}
	switch first := r.suite.Case(c.ID); {
	case strings.TrimSpace(c.ID) == "":
		r.fail(entry.Get("id"), "this case's `id` is empty; give it a name")
	case first != nil:
		r.fail(entry.Get("id"), "duplicate case id %q, first used at %s; rename one", c.ID, first.Spot.Place())
	default:
		r.suite.caseIndex[c.ID], r.suite.Cases = len(r.suite.Cases), append(r.suite.Cases, c)
	}
}

func (r *reader) readMessages(c *Case, list *value.Value) {
	for _, entry := range r.list(list) {
		if r.section(&entry, "message") {
			role := r.choice(r.need(&entry, "role", "message"), []string{"user", "assistant"}, "user")
			c.Earlier = append(c.Earlier, Message{role, r.expand(r.need(&entry, "content", "message"))})
		}
	}
	if last := len(c.Earlier) - 1; c.Prompt == "" && last >= 0 && c.Earlier[last].Role == "user" {
		c.Prompt, c.Earlier = c.Earlier[last].Content, c.Earlier[:last]
	}
	if len(c.Earlier) > 0 && r.suite.Agent != nil {
		r.fail(list, "an agent is given only the prompt; remove the earlier `messages`")
	}
}

func (r *reader) script(list *value.Value) *value.Value {
	if len(r.list(list)) == 0 {
		return nil
	}
	turns := value.NewArray()
	for i := range list.Kids {
		steps := oneOrMore(&list.Kids[i])
		for _, step := range steps {
			// The tool is not looked up: a script may call an unknown one on purpose.
			if r.section(&step, "step") && r.text(step.Get("tool")) == "" && r.text(step.Get("text")) == "" {
				r.fail(&step, "this step has no `tool` and no `text`; add one")
			}
			r.mapping(step.Get("arguments"))
		}
		turns.Kids = append(turns.Kids, value.Value{Kind: value.Array, Kids: steps})
	}
	return turns
}

func (r *reader) expectation(v *value.Value) *Expectation {
	if !v.Given() || !r.section(v, "expect") {
		return nil
	}
	e := &Expectation{
		Order:     r.choice(v.Get("order"), []string{"exact", "subsequence", "any"}, "exact"),
		Arguments: r.mapping(v.Get("arguments")), Output: r.mapping(v.Get("output")),
		MaxCalls: v.Get("max_calls"), MaxTokens: v.Get("max_tokens"), MaxSeconds: v.Get("max_seconds"),
		Meaning: v, Spot: r.spot(v),
	}
	r.count(e.MaxCalls, 0, 0)
	r.count(e.MaxTokens, 1, 0)
	if e.MaxSeconds.Given() && (e.MaxSeconds.Kind != value.Number || value.CompareNumbers(e.MaxSeconds.Text, "0") <= 0) {
		r.wrongType(e.MaxSeconds, "a number above 0")
	}
	if tools := v.Get("tools"); tools.Given() {
		e.Tools = r.texts(tools)
		for _, named := range oneOrMore(tools) {
			r.tool(named.Text, &named)
		}
	} else if tools != nil {
		r.wrongType(tools, "a list of tools, or [] for no call")
	}
	for _, wanted := range e.Arguments.Members() {
		tool := r.tool(wanted.Key, &wanted)
		for _, call := range oneOrMore(&wanted) {
			for _, argument := range r.mapping(&call).Members() {
				r.wantedArgument(tool, &argument)
			}
		}
	}
	for _, wanted := range e.Output.Members() {
		tool := r.tool(wanted.Key, &wanted)
		for _, anchor := range wanted.Members() {
			if !strings.Contains(anchor.Key, ".") {
				r.resultField(tool, anchor.Key, &anchor)
			}
		}
	}
	return e
}

// wantedArgument checks the names in a value that a call's arguments are to include.
func (r *reader) wantedArgument(tool *Tool, member *value.Value) {
	if !strings.Contains(member.Key, ".") {
		r.argument(tool, member.Key, member)
	} else if tool != nil && tool.Schema != nil && !tool.Schema.Lookup([]string{member.Key}).Declared {
		r.fail(member, "%s has no argument %q; nest the values here instead of joining names with dots", tool.Name, member.Key)
	}
}
