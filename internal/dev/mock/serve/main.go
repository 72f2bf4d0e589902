// Serve runs a command beside the mock model, whose address it gets in OPENAI_BASE_URL.
package main

import (
	"log"
	"net/http/httptest"
	"os"
	"os/exec"

	"github.com/callpact/callpact/internal/dev/mock"
)

func main() {
	if log.SetFlags(0); len(os.Args) < 3 {
		log.Fatal("usage: serve ANSWERS.json COMMAND...")
	}
	answers, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	model := httptest.NewServer(mock.New(string(answers)))
	command := exec.Command(os.Args[2], os.Args[3:]...)
	command.Env = append(os.Environ(), "OPENAI_BASE_URL="+model.URL+"/v1", "OPENAI_API_KEY=unused")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); command.ProcessState == nil {
		log.Fatal(err)
	}
	os.Exit(command.ProcessState.ExitCode())
}
