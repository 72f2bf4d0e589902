package suite

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

func (r *reader) expectation(v *value.Value, of *Case) *contract.Expectation {
	if !v.Given() || !r.section(v, "expect") {
		return nil
	}
	e := &contract.Expectation{
		Order:     r.Choice(v.Get("order"), []string{"exact", "subsequence", "any"}, "exact"),
		Arguments: r.Mapping(v.Get("arguments")), Output: r.Mapping(v.Get("output")), Answer: v.Get("answer"),
		MaxCalls: v.Get("max_calls"), MaxTokens: v.Get("max_tokens"), MaxSeconds: v.Get("max_seconds"),
		Meaning: v, Spot: r.Spot(v),
	}
	r.Count(e.MaxCalls, 0, 0)
	r.Count(e.MaxTokens, 1, 0)
	isPositive := e.MaxSeconds.Is(value.Number) && value.CompareNumbers(e.MaxSeconds.Text, "0") > 0
	if e.MaxSeconds.Given() && !isPositive {
		r.WrongType(e.MaxSeconds, "a number above 0")
	}
	if tools := v.Get("tools"); tools.Given() {
		e.Tools = r.Texts(tools)
		for _, named := range source.OneOrMore(tools) {
			r.wantedTool(named.Text, &named, of)
		}
	} else if tools != nil {
		r.WrongType(tools, "a list of tools, or [] for no call")
	}
	r.readNever(e, v.Get("never"))
	for _, wanted := range e.Arguments.Members() {
		tool := r.wantedTool(wanted.Key, &wanted, of)
		for _, call := range source.OneOrMore(&wanted) {
			for _, argument := range fieldsOf(r.Mapping(&call)) {
				r.wantedArgument(tool, &argument)
			}
		}
	}
	for _, wanted := range e.Output.Members() {
		tool := r.wantedTool(wanted.Key, &wanted, of)
		for _, anchor := range fieldsOf(&wanted) {
			if !strings.Contains(anchor.Key, ".") {
				r.ResultField(tool, anchor.Key, &anchor)
			}
		}
	}
	if e.Answer.Is(value.Null) {
		r.WrongType(e.Answer, "a text, a matcher such as {$matches: refunded}, or values of a structured answer")
	}
	for _, field := range fieldsOf(e.Answer) {
		r.wantedArgument(r.suite.Answer, &field)
	}
	r.checkMatchers(value.NewArray(e.Arguments, e.Output, e.Answer))
	return e
}

func (r *reader) wantedTool(name string, at *value.Value, of *Case) *contract.Tool {
	tool := r.Tool(name, at)
	if tool != nil && !of.Offers(name) {
		r.Fail(at, "this case does not offer %q; add it to the case's `tools`", name)
	}
	return tool
}

func (r *reader) readNever(e *contract.Expectation, list *value.Value) {
	if list.Is(value.Null) {
		r.WrongType(list, "a list of the tools that must not be called")
	}
	for _, item := range source.OneOrMore(list) {
		pattern, names := r.Text(&item), r.Contract.ToolNames()
		fits := func(name string) bool { return glob.Fits(pattern, name) }
		e.Never = append(e.Never, pattern)
		switch {
		case slices.ContainsFunc(e.Tools, fits) || slices.ContainsFunc(e.Arguments.Keys(), fits):
			r.Fail(&item, "this expectation both wants a call and rules it out with %q; remove one", pattern)
		case !glob.IsPattern(pattern):
			r.Tool(pattern, &item)
		case !r.suite.Partial && !slices.ContainsFunc(names, fits):
			r.Fail(&item, "%q matches no tool%s", pattern, suggest.HintOrList(pattern, names))
		}
	}
}

// fieldsOf returns the members of a wanted value that name fields.
func fieldsOf(wanted *value.Value) (fields []value.Value) {
	if !judge.IsMatcher(wanted) {
		return wanted.Members()
	}
	for _, option := range wanted.Get("$one_of").Items() {
		fields = append(fields, fieldsOf(&option)...)
	}
	return fields
}

func (r *reader) checkMatchers(wanted *value.Value) {
	isMatcher := judge.IsMatcher(wanted)
	for _, kid := range wanted.Kids {
		if err := judge.CheckMatcher(&kid); isMatcher && err != nil {
			r.Fail(&kid, "`%s` is %s; %v", kid.Key, kid.Brief(), err)
		}
		r.checkMatchers(&kid)
	}
}

// wantedArgument checks the names in a value that a call's arguments are to include.
func (r *reader) wantedArgument(tool *contract.Tool, member *value.Value) {
	if !strings.Contains(member.Key, ".") {
		r.Argument(tool, member.Key, member)
	} else if tool != nil && tool.Schema != nil && !tool.Schema.Lookup([]string{member.Key}).Declared {
		r.Fail(member, "%s has no argument %q; nest the values here instead of joining names with dots",
			tool.Name, member.Key)
	}
}
