package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/callpact/callpact/internal/dev/mock"
)

const manyTests = `import openai
import pytest

client = openai.OpenAI()


@pytest.mark.vcr
@pytest.mark.parametrize("n", range(200))
def test_asks(n):
    assert client.chat.completions.create(model="mock", messages=[{"role": "user", "content": f"Question {n}"}]).choices
`

// measurePytest replays the same 200 tests under callpact and under pytest-recording. It runs from the repository's
// root.
func measurePytest() {
	dir := filepath.Join(*scratch, "pytest")
	plugin, err := filepath.Abs("integrations/python/src")
	check(err)
	check(os.RemoveAll(dir))
	check(os.MkdirAll(filepath.Join(dir, "cases"), 0o755)) // or the workspace would be the repository
	check(os.WriteFile(filepath.Join(dir, "test_many.py"), []byte(manyTests), 0o644))
	check(os.WriteFile(filepath.Join(dir, "pytest.ini"), []byte("[pytest]\nmarkers = vcr\n"), 0o644))
	model := httptest.NewServer(mock.New("{}"))
	defer model.Close()
	binary, err := exec.LookPath("callpact")
	check(err)
	with := func(argv ...string) []string {
		return append(
			[]string{
				"env",
				"CALLPACT_BINARY=" + binary,
				"PYTHONPATH=" + plugin,
				"OPENAI_BASE_URL=" + model.URL + "/v1",
			},
			argv...)
	}
	run(dir, "callpact", "init", "--tests", "pytest -q -p no:recording")
	run(dir, with("callpact", "record")...)
	run(dir, with("callpact", "accept")...)
	run(dir, with("pytest", "-q", "--record-mode=once")...)
	timings := compare(
		job{"replay, 200 pytest tests", dir, with("callpact", "replay")},
		job{
			"pytest --callpact, 200 tests",
			dir,
			with("pytest", "-q", "-p", "no:recording", "-p", "callpact._pytest", "--callpact"),
		},
		job{"pytest-recording, 200 tests", dir, with("pytest", "-q")},
	)
	fmt.Printf("  callpact replay takes %.2f of its time\n", timings[0].seconds/timings[2].seconds)
	fmt.Printf("  pytest --callpact takes %.2f of its time\n", timings[1].seconds/timings[2].seconds)
}
