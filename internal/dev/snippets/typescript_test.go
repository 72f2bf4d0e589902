package snippets_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

var tsc = flag.String("tsc", "", "the path of the TypeScript compiler")

func TestTheTypeScriptSnippetsTypeCheck(t *testing.T) {
	if *tsc == "" {
		t.Skip("this needs tsc and the frameworks; `make test-clients` installs them, and runs it")
	}
	wrong := page{"docs/wrong.md", "```ts\nimport { Guard } from 'callpact';\nnew Guard('shop').Nonsense();\n```\n"}
	checkManual(t, checkTypeScript, wrong, "wrong_2.ts(3,")
}

// With legacy module detection, what a frame declares is global.
const tsconfig = `{
  "compilerOptions": {
    "target": "es2023",
    "lib": ["es2023", "esnext.disposable"],
    "module": "nodenext",
    "types": ["node"],
    "strict": true,
    "skipLibCheck": true,
    "moduleDetection": "legacy",
    "noEmit": true
  }
}`

func checkTypeScript(t *testing.T, p page) (checked int, complaint string) {
	snippets := p.snippets("typescript")
	if len(snippets) == 0 {
		return 0, ""
	}
	dir := folderWithPackages(t)
	write(t, dir, "package.json", `{"type": "module"}`)
	write(t, dir, "tsconfig.json", tsconfig)
	// Under its own extension, skipLibCheck would hide a wrong name in the frame.
	write(t, dir, "frame.ts", p.frame(t, ".d.ts"))
	for _, s := range snippets {
		name, text := p.fileOf(s, "export {};", ".ts")
		write(t, dir, name, text)
	}
	check := exec.Command(*tsc, "--pretty", "false")
	check.Dir = dir
	return len(snippets), complaintOf(check.CombinedOutput())
}

// folderWithPackages returns a folder that can import callpact, and all that the tests of clients and frameworks pin.
// Node looks for packages in each folder above a file, so there is one level for each set of them.
func folderWithPackages(t *testing.T) string {
	link := func(target, name string) {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.Join(testkit.Root(), target), name); err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	for _, packages := range []string{"snippets", "clients", "clients/frameworks"} {
		link("internal/dev/"+packages+"/node_modules", filepath.Join(dir, "node_modules"))
		dir = filepath.Join(dir, "inner")
	}
	link("integrations/node", filepath.Join(dir, "node_modules", "callpact"))
	return dir
}
