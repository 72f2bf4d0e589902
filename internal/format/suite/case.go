package suite

import (
	"path"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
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
	Expect  *contract.Expectation
	// Script lists the turns of the script model. A turn is a list of {tool, arguments} or {text}.
	Script *value.Value
	Spot   source.Spot
}

// Message is one turn of text.
type Message struct{ Role, Content string }

func (r *reader) readCases(root *value.Value) {
	for _, entry := range r.List(root.Get("cases")) {
		r.readCase(&entry)
	}
	for _, named := range source.OneOrMore(root.Get("cases_from")) {
		list := r.beside(&named)
		if list == nil {
			continue
		}
		before := len(r.suite.Cases) + len(*r.Faults)
		if extension := strings.ToLower(path.Ext(named.Text)); extension == ".jsonl" || extension == ".ndjson" {
			r.Faults.Add(list.File.JSONLines(list.readCase), r.Spot(&named))
		} else {
			for _, entry := range list.List(list.data()) {
				list.readCase(&entry)
			}
		}
		if len(r.suite.Cases)+len(*r.Faults) == before {
			r.Fail(&named, "%s holds no cases; add some, or remove `cases_from`", list.File.Name)
		}
	}
}

func (r *reader) readCase(entry *value.Value) {
	if !r.section(entry, "case") || r.Need(entry, "id", "case") == nil {
		return
	}
	c := Case{
		ID: r.Text(entry.Get("id")), Prompt: r.expand(entry.Get("prompt")), Spot: r.Spot(entry),
		Intent: r.Mapping(entry.Get("intent")), Expect: r.expectation(entry.Get("expect")), Script: r.script(entry.Get("script")),
	}
	if pending := entry.Get("pending"); !pending.Is(value.Bool) {
		c.Pending = r.Text(pending)
	} else if pending.True() {
		c.Pending = "no reason given"
	}
	r.readMessages(&c, entry.Get("messages"))
	if c.Prompt == "" && c.Script == nil && !entry.Get("prompt").Given() {
		r.Fail(entry, "the case %q has no `prompt`; add one, or end `messages` with the user's turn", c.ID)
	}
	switch first := r.suite.Case(c.ID); {
	case strings.TrimSpace(c.ID) == "":
		r.Fail(entry.Get("id"), "this case's `id` is empty; give it a name")
	case first != nil:
		r.Fail(entry.Get("id"), "duplicate case id %q, first used at %s; rename one", c.ID, first.Spot.Place())
	default:
		r.suite.caseIndex[c.ID], r.suite.Cases = len(r.suite.Cases), append(r.suite.Cases, c)
	}
}

func (r *reader) readMessages(c *Case, list *value.Value) {
	for _, entry := range r.List(list) {
		if r.section(&entry, "message") {
			role := r.Choice(r.Need(&entry, "role", "message"), []string{"user", "assistant"}, "user")
			c.Earlier = append(c.Earlier, Message{role, r.expand(r.Need(&entry, "content", "message"))})
		}
	}
	if last := len(c.Earlier) - 1; c.Prompt == "" && last >= 0 && c.Earlier[last].Role == "user" {
		c.Prompt, c.Earlier = c.Earlier[last].Content, c.Earlier[:last]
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
			r.Mapping(step.Get("arguments"))
		}
		turns.Kids = append(turns.Kids, value.Value{Kind: value.Array, Kids: steps})
	}
	return turns
}

func (r *reader) expectation(v *value.Value) *contract.Expectation {
	if !v.Given() || !r.section(v, "expect") {
		return nil
	}
	e := &contract.Expectation{
		Order:     r.Choice(v.Get("order"), []string{"exact", "subsequence", "any"}, "exact"),
		Arguments: r.Mapping(v.Get("arguments")), Output: r.Mapping(v.Get("output")),
		MaxCalls: v.Get("max_calls"), MaxTokens: v.Get("max_tokens"), MaxSeconds: v.Get("max_seconds"),
		Meaning: v, Spot: r.Spot(v),
	}
	r.Count(e.MaxCalls, 0, 0)
	r.Count(e.MaxTokens, 1, 0)
	if e.MaxSeconds.Given() && (e.MaxSeconds.Kind != value.Number || value.CompareNumbers(e.MaxSeconds.Text, "0") <= 0) {
		r.WrongType(e.MaxSeconds, "a number above 0")
	}
	if tools := v.Get("tools"); tools.Given() {
		e.Tools = r.Texts(tools)
		for _, named := range source.OneOrMore(tools) {
			r.Tool(named.Text, &named)
		}
	} else if tools != nil {
		r.WrongType(tools, "a list of tools, or [] for no call")
	}
	for _, wanted := range e.Arguments.Members() {
		tool := r.Tool(wanted.Key, &wanted)
		for _, call := range source.OneOrMore(&wanted) {
			for _, argument := range r.Mapping(&call).Members() {
				r.wantedArgument(tool, &argument)
			}
		}
	}
	for _, wanted := range e.Output.Members() {
		tool := r.Tool(wanted.Key, &wanted)
		for _, anchor := range wanted.Members() {
			if !strings.Contains(anchor.Key, ".") {
				r.ResultField(tool, anchor.Key, &anchor)
			}
		}
	}
	return e
}

// wantedArgument checks the names in a value that a call's arguments are to include.
func (r *reader) wantedArgument(tool *contract.Tool, member *value.Value) {
	if !strings.Contains(member.Key, ".") {
		r.Argument(tool, member.Key, member)
	} else if tool != nil && tool.Schema != nil && !tool.Schema.Lookup([]string{member.Key}).Declared {
		r.Fail(member, "%s has no argument %q; nest the values here instead of joining names with dots", tool.Name, member.Key)
	}
}
