package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/value"
)

// hop is a way to the model: straight, or through a gateway.
type hop struct {
	name, url string
	header    http.Header
	pid       int
}

// measureGateway sends the 20th request of a retail conversation to a loopback model, whose reply is a sound call.
// It runs from the repository's root.
func measureGateway() {
	request, reply := retailExchange(20)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}))
	defer model.Close()
	own, stopOwn := startGateway("callpact serve", "/openai/v1", "/healthz", func(port string) []string {
		return []string{"env", "OPENAI_BASE_URL=" + model.URL + "/v1", "callpact", "serve", "--suite=docs/examples/retail", "--listen=:" + port}
	})
	defer stopOwn()
	peer, stopPeer := startGateway("Portkey, with no check", "/v1", "/", func(port string) []string {
		return []string{"node", "--require=./internal/dev/bench/peers/loopback.cjs", *portkey, "--headless", "--port=" + port}
	})
	defer stopPeer()
	peer.header = http.Header{"X-Portkey-Provider": {"openai"}, "X-Portkey-Custom-Host": {model.URL + "/v1"}}
	hops := []hop{{name: "the model alone", url: model.URL + "/v1"}, own, peer}
	fmt.Printf("A request of %d KB\n", len(request)>>10)
	var medians, rates [3]float64
	for i, h := range hops {
		h.load(request, 1, 1000) // which warms it
		medians[i], _ = h.load(request, 1, 2000)
		_, rates[i] = h.load(request, 16, 8000)
		fmt.Printf("%-32s %7.3f ms at the median, %6.0f requests a second from 16 clients\n", h.name, medians[i], rates[i])
	}
	fmt.Printf("  callpact adds %.2f ms, and serves %.1f times Portkey's requests\n", medians[1]-medians[0], rates[1]/rates[2])
	before := own.peakMemory()
	own.load(request, 4, 100_000)
	fmt.Printf("  its peak memory was %s, and after 100,000 more requests %s\n", before, own.peakMemory())
}

// retailExchange returns the first request that has that many replies before a call, and the response with that call.
func retailExchange(turns int) (request, response string) {
	eachLine(filepath.Join(*workload, "..", "data", "tau", "retail", "gpt-4o.jsonl"), func(line *value.Value) {
		messages, replies := line.Get("messages").Items(), 0
		for i, message := range messages {
			if message.Get("role").Str() == "assistant" {
				replies++
			}
			if request == "" && replies == turns && message.Get("tool_calls").Given() {
				request = value.NewObject("model", "gpt-4o", "messages", messages[:i], "tools", line.Get("tools")).JSON()
				choice := value.NewObject("index", 0, "message", &message, "finish_reason", "tool_calls")
				response = value.NewObject("id", "1", "object", "chat.completion", "choices", value.NewArray(choice)).JSON()
			}
		}
	})
	return request, response
}

func startGateway(name, base, ready string, argv func(port string) []string) (h hop, stop func()) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	address := free.Addr().String()
	check(free.Close())
	words := argv(strings.TrimPrefix(address, "127.0.0.1:"))
	command := exec.Command(words[0], words[1:]...)
	check(command.Start())
	for tries := 0; ; tries++ {
		response, err := http.Get("http://" + address + ready)
		if err == nil {
			check(response.Body.Close())
			break
		} else if tries == 200 {
			log.Fatalf("%s does not start: %v", name, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
	return hop{name: name, url: "http://" + address + base, pid: command.Process.Pid}, func() {
		check(command.Process.Kill())
		_ = command.Wait() // it was killed
	}
}

var loadClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, WriteBufferSize: 64 << 10}}

// load sends a request that often, and returns the median time in milliseconds and the requests in a second.
func (h hop) load(body string, clients, count int) (median, rate float64) {
	times := make([]float64, count)
	began := time.Now()
	check(parallel.Each(context.Background(), clients, count, func(i int) {
		sent := time.Now()
		h.post(body)
		times[i] = time.Since(sent).Seconds() * 1000
	}))
	slices.Sort(times)
	return times[count/2], float64(count) / time.Since(began).Seconds()
}

func (h hop) post(body string) {
	request, err := http.NewRequest(http.MethodPost, h.url+"/chat/completions", strings.NewReader(body))
	check(err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer unused"}}
	maps.Copy(request.Header, h.header)
	response, err := loadClient.Do(request)
	check(err)
	reply, err := io.ReadAll(response.Body)
	check(errors.Join(err, response.Body.Close()))
	if !bytes.Contains(reply, []byte(`"arguments"`)) {
		log.Fatalf("%s lost the call: %s", h.name, reply)
	}
}

func (h hop) peakMemory() string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", h.pid)) // only Linux has it
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return "not known"
	}
	return fmt.Sprintf("%d MiB", kibibytes>>10)
}
