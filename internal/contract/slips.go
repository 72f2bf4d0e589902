package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
)

// Seen is what traffic has shown of a tool.
type Seen struct {
	// Offered is false for one that is known only from calls whose requests list no tools.
	Offered bool
	// Fields are the dotted paths of its arguments.
	Fields map[string]bool
}

// NamesUnlisted reports whether the contract may name tools or fields that only traffic can show to exist.
func (c *Contract) NamesUnlisted() bool {
	return c.Open || c.Partial || slices.ContainsFunc(c.Tools, func(tool *Tool) bool { return tool.Parameters == nil })
}

// Slips reports each tool and field that the contract names and the traffic lacks, while it has one that is one slip
// from it. A tool whose schema the suite states is taken as meant.
func (c *Contract) Slips(seen map[string]*Seen) error {
	var faults source.Errors
	uses := slices.Clone(c.ToolUses)
	for _, tool := range c.Tools {
		uses = append(uses, ToolUse{tool.Name, tool.Spot})
		faults = append(faults, c.fieldSlips(tool.fieldUses, []string{tool.Name}, seen)...)
	}
	for _, rule := range c.Rules {
		for _, pattern := range rule.Tools {
			if glob.IsPattern(pattern) {
				uses = append(uses, ToolUse{pattern, rule.Spot})
			}
		}
		faults = append(faults, c.fieldSlips(rule.arguments, rule.Tools, seen)...)
	}
	reported := map[string]bool{}
	for _, use := range uses {
		if meant := c.toolMeantBy(use.Name, seen); meant != "" && !reported[use.Name] {
			reported[use.Name] = true
			const words = "no request offers %q, so nothing is checked there; did you mean %q? " +
				"If not, list it under `tools` with its `parameters`"
			faults = append(faults, use.Spot.Errorf(words, use.Name, meant))
		}
	}
	return faults.Err()
}

func (c *Contract) isStated(name string) bool {
	return c.Tool(name) != nil && c.Tool(name).Parameters != nil
}

// toolMeantBy takes a name or a glob.
func (c *Contract) toolMeantBy(typed string, seen map[string]*Seen) string {
	names := slices.Sorted(maps.Keys(seen))
	fits := func(name string) bool { return glob.Fits(typed, name) }
	isStated := func(tool *Tool) bool { return tool.Parameters != nil && fits(tool.Name) }
	if slices.ContainsFunc(names, fits) || slices.ContainsFunc(c.Tools, isStated) {
		return ""
	}
	stem, isOpen := strings.CutSuffix(typed, "*")
	for _, name := range names {
		forms := []string{name}
		for length := len(stem) - 1; isOpen && length <= min(len(name), len(stem)+1); length++ {
			forms = append(forms, name[:max(0, length)])
		}
		if suggest.Slip(stem, forms) != "" && (seen[name].Offered || !isPlural(stem, name)) {
			return name
		}
	}
	return ""
}

// isPlural tells two names that may well both exist.
func isPlural(a, b string) bool { return a == b+"s" || b == a+"s" }

func (c *Contract) fieldSlips(uses []fieldUse, tools []string, seen map[string]*Seen) (faults source.Errors) {
	for _, use := range uses {
		typed := use.field.String()
		var others []string
		isDeclared := func(tool *Tool) bool {
			return glob.Any(tools, tool.Name) && tool.Schema != nil && tool.Schema.Names(use.field)
		}
		isKnown := slices.ContainsFunc(c.Tools, isDeclared)
		for name, tool := range seen {
			if !glob.Any(tools, name) || c.isStated(name) {
				continue
			}
			isKnown = isKnown || tool.Fields[typed]
			for field := range tool.Fields {
				if tool.Offered || !isPlural(typed, field) {
					others = append(others, field)
				}
			}
		}
		slices.Sort(others)
		if meant := suggest.Slip(typed, others); meant != "" && !isKnown {
			const words = "no tool on offer has a field %q, so nothing is checked there; did you mean %q? " +
				"If not, give the tool its `parameters`"
			faults = append(faults, use.spot.Errorf(words, typed, meant))
		}
	}
	return faults
}
