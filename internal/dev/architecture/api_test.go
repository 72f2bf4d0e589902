package architecture_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

var rewrite = flag.Bool("rewrite", false, "add new exported names to testdata/api.txt")

// TestTheExportedNamesAreThoseListed fails where a name in the list is gone or has another type,
// and where a name is exported that nobody has chosen to keep for good.
func TestTheExportedNamesAreThoseListed(t *testing.T) {
	const list = "testdata/api.txt"
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	listed, exported := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), exportedNames(t)
	for _, line := range listed {
		if !slices.Contains(exported, line) {
			t.Errorf("programs may rely on this, which is gone or changed: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(listed, line) && !*rewrite {
			t.Errorf("newly exported; if it must be, list it with -rewrite: %s", line)
		}
	}
	if *rewrite && !t.Failed() {
		if err := os.WriteFile(list, []byte(strings.Join(exported, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func exportedNames(t *testing.T) (lines []string) {
	for _, folder := range []string{"cases", "golden", "golden/goldentest", "recorder", "replay", "transcripts"} {
		paths, _ := filepath.Glob(filepath.Join(testkit.Root(), folder, "*.go"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			ast.Inspect(file, func(node ast.Node) bool {
				found := describe(node)
				for _, line := range found {
					lines = append(lines, folder+": "+line)
				}
				_, isFunc := node.(*ast.FuncDecl)
				return found == nil && !isFunc
			})
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(node ast.Node) (lines []string) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		name := node.Name.Name
		if node.Recv != nil {
			receiver := types.ExprString(node.Recv.List[0].Type)
			if !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				return nil
			}
			name = "(" + receiver + ") " + name
		}
		return []string{"func " + name + signature(node.Type)}
	case *ast.ValueSpec:
		for i, name := range node.Names {
			lines = append(lines, fmt.Sprintf("value %s = %s", name, types.ExprString(node.Values[i])))
		}
	case *ast.TypeSpec:
		lines = []string{"type " + node.Name.Name}
		switch kind := node.Type.(type) {
		case *ast.FuncType:
			lines[0] += " func" + signature(kind)
		case *ast.StructType:
			for _, field := range kind.Fields.List {
				if field.Names == nil {
					lines = append(lines, fmt.Sprintf("type %s embeds %s", node.Name, types.ExprString(field.Type)))
				}
				for _, name := range field.Names {
					lines = append(lines, fmt.Sprintf("type %s has %s %s", node.Name, name, types.ExprString(field.Type)))
				}
			}
		}
	}
	return lines
}

// signature leaves out the parameters' names, on which no program relies.
func signature(f *ast.FuncType) string {
	typesOf := func(list *ast.FieldList) string {
		var names []string
		for i := 0; list != nil && i < len(list.List); i++ {
			names = append(names, slices.Repeat([]string{types.ExprString(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return typesOf(f.Params) + " " + typesOf(f.Results)
}
