package scaffold

import "github.com/callpact/callpact/internal/format/suite"

// FromTests starts from the command that runs a project's tests.
func (o Own) FromTests(command string) (Files, error) {
	argv, err := split(command)
	if err != nil {
		return nil, err
	}
	const note = "# It runs from the workspace root, and each test that asks a model is a case.\n# vitest needs `setupFiles: ['callpact/vitest']` in its configuration.\n"
	return Files{o.file(suite.FileName): Header + note + "tests: " + flow(argv) + "\n" + ContractHint(nil)}, nil
}
