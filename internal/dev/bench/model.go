package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// startModel serves a workload's answers from a process of its own, whose memory then counts for no one.
func startModel(dir string, delay time.Duration) (url string, stop func()) {
	self, err := os.Executable()
	check(err)
	command := exec.Command(self, "--serve", delay.String())
	command.Dir, command.Stderr = dir, os.Stderr
	out, err := command.StdoutPipe()
	check(err)
	_, err = command.StdinPipe() // the model ends when this closes
	check(err)
	check(command.Start())
	url, err = bufio.NewReader(out).ReadString('\n')
	check(err)
	return strings.TrimSpace(url), func() {
		check(command.Process.Kill())
		_ = command.Wait() // it was killed
	}
}

func eachLine(path string, each func(*value.Value)) {
	file, err := source.Read(path, path)
	check(err)
	check(file.JSONLines(each))
}

func serve(delay time.Duration) error {
	prompts := map[string]string{}
	answers := map[[2]string]string{}
	eachLine("tasks.jsonl", func(task *value.Value) { prompts[task.Get("id").Text] = task.Get("prompt").Text })
	eachLine("responses.jsonl", func(row *value.Value) {
		answers[[2]string{row.Get("model").Text, prompts[row.Get("task").Text]}] = row.Get("response").Text
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		due := time.Now().Add(delay)
		body, _ := io.ReadAll(r.Body)
		request, _ := value.Parse(string(body))
		time.Sleep(time.Until(due))
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(
			w,
			answers[[2]string{request.Get("model").Str(), request.Get("messages").At(1).Get("content").Str()}],
		)
	}))
}

// checkLines writes a workload's answers, over and over, as that many `check` lines.
func checkLines(dir string, count int) string {
	var bodies []string
	eachLine(filepath.Join(dir, "responses.jsonl"), func(row *value.Value) {
		bodies = append(bodies, value.Quote(row.Get("response").Text))
	})
	file, err := os.Create(filepath.Join(dir, fmt.Sprintf("check-%d.jsonl", count)))
	check(err)
	out := bufio.NewWriter(file)
	for i := range count {
		fmt.Fprintf(out, `{"id": %d, "protocol": "openai-chat", "body": %s}`+"\n", i, bodies[i%len(bodies)])
	}
	check(out.Flush())
	check(file.Close())
	return file.Name()
}
