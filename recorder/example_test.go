package recorder_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing/fstest"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/recorder"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleNewTransport() {
	// A workspace, and a server in the place of a provider.
	dir := must(os.MkdirTemp("", "workspace"))
	defer os.RemoveAll(dir)
	must(0, os.CopyFS(dir, fstest.MapFS{"cases/chat/suite.yaml": {Data: []byte("{callpact: 1, agent: in-process, cases: [{id: greet, prompt: Hello}]}")}}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"choices": [{"message": {"content": "Hello."}, "finish_reason": "stop"}]}`)
	}))
	defer server.Close()

	transport := must(recorder.NewTransport(dir, "chat", "openai/stand-in", "greet", nil))
	client := &http.Client{Transport: transport} // for the agent's SDK
	request := `{"model": "stand-in", "messages": [{"role": "user", "content": "Hello"}]}`
	must(client.Post(server.URL+"/v1/chat/completions", "application/json", strings.NewReader(request))).Body.Close()
	must(0, transport.Close())

	report := must(golden.Compare(context.Background(), dir)).Report
	fmt.Println(strings.Split(report, "\n")[0])
	// Output: chat  openai/stand-in  1 case, 0 calls
}
