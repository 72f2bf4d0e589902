package goldentest_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestASeparateModuleRecordsAndGatesItsAgent(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("testdata/consumer")))
	rewrite := func(from, to, old, replacement string) {
		must(0, os.WriteFile(filepath.Join(dir, to), []byte(strings.ReplaceAll(string(must(os.ReadFile(from))), old, replacement)), 0o644))
	}
	const module = "github.com/callpact/callpact"
	rewrite(filepath.Join(testkit.Root(), "go.sum"), "go.sum", "", "")
	rewrite(filepath.Join(testkit.Root(), "go.mod"), "go.mod", "module "+module, "module example.com/consumer\nrequire "+module+" v0.0.0\nreplace "+module+` => "`+filepath.ToSlash(testkit.Root())+`"`)
	server := httptest.NewServer(mock.New(`{"Oslo": [[{"text": "I saw sk-very-secret-key"}, {"tool": "get_weather", "arguments": {"city": "Oslo"}}]]}`))
	defer server.Close()

	expect := func(passes bool, words, setting string, argv ...string) {
		t.Helper()
		command := exec.Command(argv[0], argv[1:]...)
		command.Dir = dir
		command.Env = append(os.Environ(), "URL="+server.URL, "SYSTEM=Be brief.", "GOPROXY=off", "GOLDIE_UPDATE=", "CALLPACT_RECORD=", setting)
		if out, err := command.CombinedOutput(); (err == nil) != passes || !strings.Contains(string(out), words) {
			t.Fatalf("%s %v: want %q, got %v:\n%s", setting, argv, words, err, out)
		}
	}
	test := filepath.Join(dir, "consumer.test")
	expect(true, "", "", "go", "test", "-c", "-o", test)
	expect(false, "Recordings are missing", "", test)
	expect(false, "asks for the model", "CALLPACT_RECORD=openai/other", test)
	expect(false, "no golden yet", "CALLPACT_RECORD=openai/m", test)
	server.Close()
	expect(true, "PASS", "", test, "-update")
	expect(true, "ok", "", "go", "test")
	if recorded := string(must(os.ReadFile(filepath.Join(dir, "transcripts", "weather", "openai+m", "oslo.json")))); !strings.Contains(recorded, "I saw [redacted-1]") {
		t.Errorf("the key was kept:\n%s", recorded)
	}

	expect(false, `"Be brief." → "Be kind."`, "SYSTEM=Be kind.", test)
	golden := filepath.Join("golden", "weather", "openai+m.golden")
	suite := filepath.Join("cases", "weather", "suite.yaml")
	rewrite(filepath.Join(dir, golden), golden, "\n", "\r\n")
	expect(true, "PASS", "", test)
	rewrite(filepath.Join(dir, suite), suite, "[Oslo]", "[Bergen]")
	expect(false, "regressed  oslo", "", test)
}
