package contract

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestEachKindIsWholeAndInItsOwnFile(t *testing.T) {
	files, _ := filepath.Glob("rule_*.go")
	for _, k := range kinds {
		if k.on == 0 || k.read == nil || k.check == nil || k.probe == nil || k.shape == "" {
			t.Errorf("%s must have on, read, check, probe and shape", k.name)
		}
		if !slices.Contains(files, fileOf(k.name)) {
			t.Errorf("%s must be defined in %s", k.name, fileOf(k.name))
		}
	}
	if len(files) != len(kinds) {
		t.Errorf("there are %d files of kinds, and kinds.go lists %d", len(files), len(kinds))
	}
}

func fileOf(kind string) string { return "rule_" + kind + ".go" }

// variableOf gives notAfterKind for not_after.
func variableOf(kind string) string {
	capital := func(joint string) string { return strings.ToUpper(joint[1:]) }
	return regexp.MustCompile(`_.`).ReplaceAllStringFunc(kind, capital) + "Kind"
}

// A Rule exports no kind, so these are the ways that are left to tell which it is.
var tellsKind = regexp.MustCompile(`\.kind\.name\b|\b\w*(?i:rule|parsed)\.(Name|Meaning)\b|\.Clause\b|\bRuleKinds\b`)

// kindsSingledOut returns the kinds that Go source names by their variables, or compares with what tells a kind.
func kindsSingledOut(t *testing.T, text string) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	variables := namesOf(RuleKinds, variableOf)
	ast.Inspect(file, func(node ast.Node) bool {
		if name, is := node.(*ast.Ident); is && file.Name.Name == "contract" {
			if at := slices.Index(variables, name.Name); at >= 0 {
				found = append(found, RuleKinds[at])
			}
		}
		sides := compared(node)
		if slices.ContainsFunc(sides, func(side ast.Expr) bool { return tellsKind.MatchString(pathOf(side)) }) {
			found = append(found, kindsSpelt(sides)...)
		}
		return true
	})
	return found
}

// compared returns the expressions that a node sets against one another.
func compared(node ast.Node) (sides []ast.Expr) {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.IndexExpr:
		return []ast.Expr{node.X, node.Index}
	case *ast.CallExpr:
		if method, is := node.Fun.(*ast.SelectorExpr); is && method.Sel.Name != "NewObject" {
			return append([]ast.Expr{method.X}, node.Args...)
		}
	case *ast.SwitchStmt:
		sides = []ast.Expr{node.Tag}
		for _, clause := range node.Body.List {
			sides = append(sides, clause.(*ast.CaseClause).List...)
		}
	}
	return sides
}

// pathOf returns a dotted name as it is written, and "" for any other expression.
func pathOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return pathOf(e.X) + "." + e.Sel.Name
	}
	return ""
}

// kindsSpelt returns the kinds whose names, or default clauses, are among literals and the elements of those.
func kindsSpelt(literals []ast.Expr) (found []string) {
	for _, literal := range literals {
		switch literal := literal.(type) {
		case *ast.BasicLit:
			if name, _, _ := strings.Cut(strings.Trim(literal.Value, "\"`"), ":"); slices.Contains(RuleKinds, name) {
				found = append(found, name)
			}
		case *ast.CompositeLit:
			found = append(found, kindsSpelt(literal.Elts)...)
		case *ast.KeyValueExpr:
			found = append(found, kindsSpelt([]ast.Expr{literal.Key})...)
		}
	}
	return found
}

func TestNoKindIsSingledOutBeyondItsFile(t *testing.T) {
	own := filepath.Join(testkit.Root(), "internal", "contract")
	read := 0
	err := filepath.WalkDir(testkit.Root(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".cache", "testdata", "node_modules"}, entry.Name()) {
			return filepath.SkipDir
		}
		if filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || path == filepath.Join(own, "kinds.go") {
			return nil
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		read++
		for _, kind := range kindsSingledOut(t, string(text)) {
			if path != filepath.Join(own, fileOf(kind)) {
				t.Errorf("%s singles out %s rules; say what it needs to know in the kind, and ask the rule", path, kind)
			}
		}
		return nil
	})
	if err != nil || read < len(kinds) {
		t.Errorf("%d files were read (error: %v)", read, err)
	}
}

func TestEachWayOfSinglingOutAKindIsNoticed(t *testing.T) {
	for code, want := range map[string]string{
		`_ = e.rule.kind.name == "forbid"`:                          "forbid",
		`_ = rule.kind != &notAfterKind`:                            "not_after",
		`switch rule.kind.name { case "then", "turn": }`:            "then turn",
		`_ = slices.Contains([]string{"unique"}, r.kind.name)`:      "unique",
		`_ = map[string]string{"require": "required"}[r.kind.name]`: "require",
		`_ = rule.Meaning.Get("echo")`:                              "echo",
		`_ = strings.HasPrefix(finding.Clause, "after:")`:           "after",
		`_ = provider.Name == "together" || keyword == "then"`:      "",
	} {
		found := kindsSingledOut(t, "package contract\nfunc f() {"+code+"}")
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%s singles out %q, want %q", code, got, want)
		}
	}
}
