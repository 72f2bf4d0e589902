package toolserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
)

// ListTools asks a server for its tools, and returns them as a file for `tools_from`. A schema that cannot
// be used is set aside in that file, with a warning that names its tool.
func ListTools(
	ctx context.Context,
	root string,
	declared *suite.Server,
	limit time.Duration,
) (listing string, warnings []string, err error) {
	session, err := connect(ctx, root, declared, limit)
	var listed []value.Value
	if err == nil {
		defer session.close()
		listed, err = session.list(ctx, limit)
	}
	if err != nil {
		return "", nil, fmt.Errorf("the server (%s) %w", declared, err)
	}
	tools := value.NewArray()
	var unusable *value.Value
	setAside := func(tool *value.Value, key, outcome string) bool {
		if !tool.Get(key).Given() {
			return false
		}
		_, err := schema.Compile(tool.Get(key), schema.Options{Formats: true})
		if err != nil {
			name := tool.Get("name").Str()
			warnings = append(
				warnings,
				fmt.Sprintf("%s %s, because its %s cannot be used: %v", name, outcome, key, err),
			)
			unusable = &value.Value{
				Kind: value.Array,
				Kids: append(
					unusable.Items(),
					*value.NewObject("name", name, "fault", err.Error(), key, tool.Get(key)),
				),
			}
		}
		return err != nil
	}
	for _, tool := range listed {
		switch {
		case setAside(&tool, "inputSchema", "is left out"):
		case setAside(&tool, "outputSchema", "has no result schema"):
			tools.Kids = append(tools.Kids, *tool.Without("outputSchema"))
		default:
			tools.Kids = append(tools.Kids, tool)
		}
	}
	if len(tools.Kids) == 0 && warnings != nil {
		return "", nil, fmt.Errorf(
			"the server (%s) has no usable tool:\n  %s",
			declared, strings.Join(warnings, "\n  "),
		)
	}
	const downToEachProperty = 5
	return value.NewObject("tools", tools, "unusable", unusable).Indented(downToEachProperty) + "\n", warnings, nil
}

// list returns the server's tools, as it wrote them.
func (s *server) list(ctx context.Context, limit time.Duration) (tools []value.Value, _ error) {
	var cursor *value.Value
	seen := map[string]bool{}
	followed := map[string]bool{}
	deadline := time.Now().Add(limit)
	for time.Now().Before(deadline) {
		s.tap.cursor = cursor
		page, err := s.ask(ctx, limit, "start", func(ctx context.Context) error {
			_, err := s.session.ListTools(ctx, nil)
			return err
		})
		// An empty cursor is one, but some servers mean by it that the list has ended.
		mayHaveEnded := cursor != nil && cursor.Text == ""
		if _, refused := errors.AsType[*jsonrpc.Error](err); refused && mayHaveEnded {
			return tools, nil
		} else if err != nil {
			return nil, err
		}
		items := page.Get("tools").Items()
		fresh := slices.DeleteFunc(slices.Clone(items), func(tool value.Value) bool { return seen[tool.JSON()] })
		for _, tool := range fresh {
			seen[tool.JSON()] = true
		}
		tools = append(tools, fresh...)
		cursor = page.Get("nextCursor")
		switch {
		case !cursor.Given(), cursor.Text == "" && followed[""]:
			return tools, nil
		case followed[cursor.Text], len(items) > 0 && len(fresh) == 0:
			return nil, fmt.Errorf(
				"lists its tools in a circle (at the cursor %s); its last page must have no `nextCursor`",
				cursor.Brief(),
			)
		}
		followed[cursor.Text] = true
	}
	return nil, fmt.Errorf("was still listing its tools after %s; its last page must have no `nextCursor`", limit)
}
