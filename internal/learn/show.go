package learn

import (
	"cmp"
	"io"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"gopkg.in/yaml.v3"
)

// show prints the suite. The likely bugs go to the log in full, since their findings hold customers' values.
func show(con *console.Console, learnt *Learnt) error {
	learnt = redact.Conceal(con.Exit(), learnt)
	text, err := learnt.Suite()
	if err == nil {
		text, err = concealYAML(con.Exit(), text)
	}
	if err != nil {
		return err
	}
	if con.JSON {
		return report.WriteJSON(con.Stdout(), learntValue(learnt, text))
	}
	rules := terminal.Count(len(learnt.Rules), "rule")
	con.Log.Line("Learnt %s from %s.", rules, terminal.Count(learnt.Conversations, "conversation"))
	for _, rule := range learnt.Rules {
		for _, e := range rule.Exceptions {
			con.Log.Line(
				"  likely bug  %s:%d, turn %d  %s: %s",
				e.Place.File, e.Place.Line, e.Turn, rule.Name, e.Finding,
			)
		}
	}
	_, err = io.WriteString(con.Stdout(), text)
	return err
}

// concealYAML covers what a suite takes from the logs beside its rules, such as tools and entities. It stays YAML.
func concealYAML(exit *redact.Exit, text string) (string, error) {
	if exit == nil {
		return text, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", err
	}
	if !concealNode(exit, &document) {
		return text, nil
	}
	var concealed strings.Builder
	encoder := yaml.NewEncoder(&concealed)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(&document), encoder.Close())
	return concealed.String(), err
}

func concealNode(exit *redact.Exit, node *yaml.Node) (changed bool) {
	var keys []string
	for i, part := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			keys = append(keys, part.Value)
		}
	}
	forms := exit.Distinct(keys)
	for i, part := range node.Content {
		if form := forms[part.Value]; form != "" && i%2 == 0 {
			part.SetString(form)
			changed = true
		}
		changed = concealNode(exit, part) || changed
	}
	if form := exit.Text(node.Value); node.Tag == "!!str" && form != node.Value {
		node.SetString(form)
		changed = true
	}
	return changed
}

func learntValue(learnt *Learnt, suite string) *value.Value {
	return value.NewObject(
		"suite", suite,
		"conversations", learnt.Conversations,
		"calls", learnt.Calls,
		"rules", value.Map(learnt.Rules, ruleValue),
	)
}

func ruleValue(r *Rule) *value.Value {
	return value.NewObject(
		"name", r.Name,
		"held", r.Held,
		"calls", r.Calls,
		"conversations", r.Conversations,
		"exceptions", value.Map(r.Exceptions, exceptionValue),
	)
}

func exceptionValue(e Exception) *value.Value {
	return value.NewObject(
		"conversation", value.UnlessZero(e.Conversation),
		"place", e.Place.String(),
		"turn", e.Turn,
		"tool", e.Tool,
		"message", e.Finding,
	)
}
