package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Evidence is a change to the tools, with the failed calls of one model that speak for it.
type Evidence struct {
	Suite, Model string
	// Kind is enum, conditional, enforced-schema or dropped-keyword.
	Kind, Message string
	Calls         int
	Cases         []string
}

// change is what would have helped one call. Its claim is a sentence that ends before "these 4 calls".
type change struct{ kind, claim string }

// remedies returns the changes that bear on a call, each once.
func remedies(s *suite.Suite, call judge.Call, asked *transcript.Context) []change {
	var changes []change
	add := func(kind, format string, args ...any) {
		if c := (change{kind, fmt.Sprintf(format, args...)}); !slices.Contains(changes, c) {
			changes = append(changes, c)
		}
	}
	if isStructural(call) && asked.Style != wire.StrictTools && asked.Style != wire.SchemaText {
		add("enforced-schema", "an enforced schema (`mode: constrained`) would%s have excluded", proviso(call))
	}
	for _, finding := range call.Findings {
		switch r := brokenRule(s, call, finding); {
		case call.Bucket == judge.SchemaViolation && asked.Protocol == "ollama" && asked.Style == wire.Tools:
			// Ollama passes on whatever is under `items`, and a path with an index is there.
			if keyword := keywordOf(finding); ollamaDrops(keyword) && !strings.Contains(finding.Path, "[") {
				add("dropped-keyword", "ollama hides `%s` from the model, and that keyword refused", keyword)
			}
		case r == nil:
		case r.Keyword() == "enum":
			if catalog := r.CatalogFor(indexes().ReplaceAllString(finding.Path, "")); catalog != nil {
				add("enum", "an enum of the `%s` catalog would have excluded", catalog.Name)
			}
		case r.Keyword() != "":
			add("conditional", "the rule `%s` of %s, as `%s` in the schema, would have excluded",
				r.Name, call.Tool, r.Keyword())
		}
	}
	return changes
}

var indexes = pattern(`\[\d+\]`)

func keywordOf(finding contract.Finding) string { return strings.Split(finding.Clause+":", ":")[1] }

// proviso qualifies the claim for a call that breaks only keywords which a provider's grammar may leave out.
func proviso(call judge.Call) string {
	const enforced wordList = "type required enum additionalProperties"
	if call.Bucket != judge.SchemaViolation || len(call.Findings) == 0 ||
		slices.ContainsFunc(call.Findings, func(f contract.Finding) bool { return enforced.has(keywordOf(f)) }) {
		return ""
	}
	return fmt.Sprintf(", if the provider enforces `%s`,", keywordOf(call.Findings[0]))
}

// isStructural is true of a call that a fully enforced schema rules out. Constrained decoding can still run out of
// tokens, and it lets a model decline, which prompted mode counts as a parse failure.
func isStructural(call judge.Call) bool {
	const unaffected wordList = "limit truncated " + conversation.FaultNoCallObject
	if call.Bucket == judge.ParseFailure {
		return call.Fault != nil && !unaffected.has(call.Fault.Code)
	}
	return call.Bucket == judge.UnknownTool || call.Bucket == judge.SchemaViolation
}

func brokenRule(s *suite.Suite, call judge.Call, finding contract.Finding) *contract.Rule {
	tool := s.Tool(call.Tool)
	if tool == nil || call.Bucket != judge.SemanticViolation || finding.Unevaluated {
		return nil
	}
	// Two rules may share a default name, and differ in their guards.
	gave := func(r *contract.Rule) bool { return r.Name == finding.Clause && r.Spot == finding.Spot }
	if i := slices.IndexFunc(tool.Rules, gave); i >= 0 {
		return tool.Rules[i]
	}
	return nil
}

// evidenceBook counts calls for each model apart.
type evidenceBook struct{ entries map[evidenceKey]*Evidence }

type evidenceKey struct {
	model string
	change
}

func (b *evidenceBook) add(run *playback.Run, caseID string, changes []change) {
	if b.entries == nil {
		b.entries = map[evidenceKey]*Evidence{}
	}
	for _, c := range changes {
		key := evidenceKey{run.Name, c}
		if b.entries[key] == nil {
			b.entries[key] = &Evidence{Suite: run.Suite.Name, Model: run.Name, Kind: c.kind}
		}
		e := b.entries[key]
		e.Calls++
		if lastWord(e.Cases) != caseID { // cases come in order
			e.Cases = append(e.Cases, caseID)
		}
	}
}

// list returns the evidence by model, the weightiest first.
func (b *evidenceBook) list() []Evidence {
	var list []Evidence
	for key, e := range b.entries {
		e.Message = fmt.Sprintf("%s these %d calls", key.claim, e.Calls)
		if e.Calls == 1 {
			e.Message = key.claim + " this call"
		}
		list = append(list, *e)
	}
	slices.SortFunc(list, func(a, b Evidence) int {
		return cmp.Or(strings.Compare(a.Model, b.Model), b.Calls-a.Calls, strings.Compare(a.Message, b.Message))
	})
	return list
}
