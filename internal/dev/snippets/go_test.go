package snippets_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"

	// The compiler runs apart from this test, whose cached result must not outlast a change to these.
	_ "github.com/callpact/callpact/cases"
	_ "github.com/callpact/callpact/golden/goldentest"
	_ "github.com/callpact/callpact/recorder"
	_ "github.com/callpact/callpact/replay"
	_ "github.com/callpact/callpact/transcripts"
)

func TestTheGoSnippetsCompile(t *testing.T) {
	wrong := page{"docs/agents.md", "```go\ncall := replay.Call{}\ncall.Nonsense = 1\n```\n"}
	checkManual(t, compileGo, wrong, "agents.md:3")
}

// inlineGo is a literal or a call from a public package, in the middle of a sentence.
var inlineGo = regexp.MustCompile("`((?:cases|golden|goldentest|recorder|replay|transcripts)\\.[A-Z]\\w*[({][^`]*)`")

func (p page) inlineSnippets() (snippets []snippet) {
	for _, at := range inlineGo.FindAllStringSubmatchIndex(p.text, -1) {
		code := p.text[at[2]:at[3]]
		if strings.HasSuffix(code, "}") {
			code = "_ = " + code
		}
		snippets = append(snippets, snippet{line: 1 + strings.Count(p.text[:at[2]], "\n"), code: code + "\n"})
	}
	return snippets
}

// compileGo builds each whole program alone, and all the fragments of a page at the end of its frame.
func compileGo(t *testing.T, p page) (checked int, complaint string) {
	snippets := append(p.snippets("go"), p.inlineSnippets()...)
	fragments := ""
	for _, s := range snippets {
		placed := fmt.Sprintf("//line %s:%d\n%s", filepath.Join(testkit.Root(), p.path), s.line, s.code)
		switch {
		case parseGo(s.code) != nil:
			complaint += buildGo(t, placed)
		case parseGo("package p\n"+s.code) != nil:
			fragments += placed
		default:
			fragments += asFunction(placed)
		}
	}
	if fragments != "" {
		complaint += buildGo(t, cmp.Or(p.frame(t, ".go"), "package manual\n")+fragments)
	}
	return len(snippets), complaint
}

func parseGo(text string) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	return file
}

// asFunction wraps statements, and uses the variables that they leave for the reader.
func asFunction(statements string) string {
	function := "func _() error {\n" + statements
	if file := parseGo("package p\n" + function + "}"); file != nil {
		for _, statement := range file.Decls[0].(*ast.FuncDecl).Body.List {
			function += usesOf(statement)
		}
	}
	return function + "return nil\n}\n"
}

func usesOf(statement ast.Stmt) (uses string) {
	if assignment, ok := statement.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
		for _, variable := range assignment.Lhs {
			if name := fmt.Sprint(variable); name != "_" {
				uses += "_ = " + name + "\n"
			}
		}
	}
	return uses
}

// buildGo compiles a file as a package of the module, without writing in the repository.
func buildGo(t *testing.T, text string) (complaint string) {
	dir := t.TempDir()
	inModule := filepath.Join(testkit.Root(), "manual", "manual.go")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {inModule: write(t, dir, "manual.go", text)}})
	if err != nil {
		t.Fatal(err)
	}
	overlayPath := write(t, dir, "overlay.json", string(overlay))
	build := exec.Command("go", "build", "-buildvcs=false", "-overlay", overlayPath, "-o", os.DevNull, "./manual")
	build.Dir = testkit.Root()
	return complaintOf(build.CombinedOutput())
}
