package main

import (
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
	"strconv"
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

// exchange is a request of a conversation, with the response that the model gave.
type exchange struct{ request, response string }

// turnHeader tells the loopback model which response to give.
const turnHeader = "Turn"

// measureGateway sends the requests of a retail conversation to a loopback model. Its last reply, the 20th, is a sound
// call that changes an order, and so is the dearest to judge. It runs from the repository's root.
func measureGateway() {
	talk := retailConversation(20)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		turn, err := strconv.Atoi(r.Header.Get(turnHeader))
		check(err)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, talk[turn].response)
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
	peer.header.Set("X-Portkey-Forward-Headers", turnHeader)
	hops := []hop{{name: "the model alone", url: model.URL + "/v1"}, own, peer}
	last := len(talk) - 1
	fmt.Printf("All 20 requests, of %d to %d KB\n", len(talk[0].request)>>10, len(talk[last].request)>>10)
	compareHops(hops, talk, 0)
	fmt.Println("The last request alone")
	compareHops(hops, talk, last)
	before := own.peakMemory()
	own.load(talk, 0, 4, 100_000)
	fmt.Printf("  its peak memory was %s, and after 100,000 more requests %s\n", before, own.peakMemory())
}

// compareHops times the model alone, callpact and Portkey on the requests from that turn on.
func compareHops(hops []hop, talk []exchange, from int) {
	var medians, rates [3]float64
	for i, h := range hops {
		h.load(talk, from, 1, 500) // which warms it
		medians[i], _ = h.load(talk, from, 1, 2000)
		_, rates[i] = h.load(talk, from, 16, 4000)
		fmt.Printf("%-32s %7.3f ms at the median, %6.0f requests a second from 16 clients\n", h.name, medians[i], rates[i])
	}
	fmt.Printf("  callpact adds %.2f ms, and serves %.1f times Portkey's requests\n", medians[1]-medians[0], rates[1]/rates[2])
}

// retailConversation returns that many turns of the first conversation in which the last of them is a call.
func retailConversation(turns int) (talk []exchange) {
	eachLine(filepath.Join(*workload, "..", "data", "tau", "retail", "gpt-4o.jsonl"), func(line *value.Value) {
		var found []exchange
		messages := line.Get("messages").Items()
		for i, message := range messages {
			if message.Get("role").Str() != "assistant" {
				continue
			}
			ending := "stop"
			if message.Get("tool_calls").Given() {
				ending = "tool_calls"
			}
			choice := value.NewObject("index", 0, "message", &message, "finish_reason", ending)
			found = append(found, exchange{
				value.NewObject("model", "gpt-4o", "messages", messages[:i], "tools", line.Get("tools")).JSON(),
				value.NewObject("id", "1", "object", "chat.completion", "choices", value.NewArray(choice)).JSON(),
			})
			if talk == nil && len(found) == turns && ending == "tool_calls" {
				talk = found
			}
		}
	})
	return talk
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

// load sends that many requests, going round from that turn on, and returns the median time in milliseconds and the requests in a second.
func (h hop) load(talk []exchange, from, clients, count int) (median, rate float64) {
	times := make([]float64, count)
	began := time.Now()
	check(parallel.Each(context.Background(), clients, count, func(i int) {
		sent := time.Now()
		turn := from + i%(len(talk)-from)
		h.post(turn, talk[turn])
		times[i] = time.Since(sent).Seconds() * 1000
	}))
	slices.Sort(times)
	return times[count/2], float64(count) / time.Since(began).Seconds()
}

func (h hop) post(turn int, x exchange) {
	request, err := http.NewRequest(http.MethodPost, h.url+"/chat/completions", strings.NewReader(x.request))
	check(err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer unused"}}
	request.Header.Set(turnHeader, strconv.Itoa(turn))
	maps.Copy(request.Header, h.header)
	response, err := loadClient.Do(request)
	check(err)
	reply, err := io.ReadAll(response.Body)
	check(errors.Join(err, response.Body.Close()))
	const call = `"arguments"`
	if response.StatusCode != http.StatusOK || strings.Count(string(reply), call) != strings.Count(x.response, call) {
		log.Fatalf("%s changed the reply of turn %d: %s", h.name, turn+1, reply)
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
