package probe

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

func disposed(disposition, clause string) Label {
	return Label{Bucket: judge.Valid, Clauses: []string{}, Disposition: disposition, Clause: clause}
}

// dispose labels a valid call whose result fails in one class.
func (t *tool) dispose(class, whenSilent string, attempt int) Label {
	policy, named := t.contract.Failures[class]
	switch {
	case !named:
		return disposed(whenSilent, class)
	case policy.Action == contract.Retry && attempt >= policy.MaxAttempts:
		return disposed(contract.Escalate, class)
	}
	return disposed(policy.Action, class)
}

// addFailures changes the envelope of a result that would be accepted.
func (t *tool) addFailures(accepted scene) {
	line, _ := t.line(accepted)
	add := func(name string, result *value.Value, want Label) {
		t.set.add(t.name+"/result-failure/"+name, line.With("result", result), want)
	}
	result := line.Get("result")
	add("partial", result.With("partial", value.NewBool(true)), t.dispose("partial", contract.Escalate, 1))
	add("error", value.NewObject("status", "error"), t.dispose("error", contract.Escalate, 1))
	if version := t.contract.Version; version != nil {
		add(
			"version",
			result.With("contract_version", value.NewString("not "+version.Text)),
			disposed(contract.Escalate, "version"),
		)
		t.set.add(
			t.name+"/result-valid/version",
			line.With("result", result.With("contract_version", version)),
			disposed(contract.Accept, ""),
		)
	}
	for _, class := range append(slices.Sorted(maps.Keys(t.contract.Failures)), "unforeseen") {
		if class == "" || class == "schema" ||
			slices.ContainsFunc(t.rules, func(r *Rule) bool { return r.on == payload && r.Name == class }) {
			continue
		}
		failure := value.NewObject("status", "error", "error", class)
		add(class, failure, t.dispose(class, contract.Escalate, 1))
		if last := t.contract.Failures[class].MaxAttempts; last > 1 {
			add(
				class+"/below-cap",
				failure.With("attempt", value.NewInt(last-1)),
				t.dispose(class, contract.Escalate, last-1),
			)
			add(class+"/at-cap", failure.With("attempt", value.NewInt(last)), t.dispose(class, contract.Escalate, last))
		}
	}
}
