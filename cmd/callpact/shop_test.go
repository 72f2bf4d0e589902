package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

// requestsMain is an agent that makes the requests in requests.list, and prints each status and response.
// A line is a method, a URL with variables, and a body. LAST is the arguments of the latest call that it was given.
func requestsMain() {
	last := ""
	for line := range strings.Lines(os.ExpandEnv(strings.ReplaceAll(fileText("requests.list"), "PID", fmt.Sprint(1e6+os.Getpid())))) {
		parts := append(strings.SplitN(strings.TrimSpace(strings.ReplaceAll(line, "LAST", last)), " ", 3), "")
		var body strings.Builder
		packer := gzip.NewWriter(&body)
		io.WriteString(packer, parts[2])
		packer.Close()
		request, _ := http.NewRequest(parts[0], parts[1], strings.NewReader(body.String()))
		request.Header = http.Header{"Content-Encoding": {"gzip"}, "Authorization": {"Bearer " + os.Getenv("SHOP_PASS")}, "Openai-Project": {"shop"}}
		response, err := (&http.Client{Timeout: time.Minute}).Do(request)
		if err != nil {
			panic(err)
		}
		text, _ := io.ReadAll(response.Body)
		response.Body.Close()
		reply, _ := value.Parse(string(text))
		if call := reply.Get("choices").At(0).Get("message").Get("tool_calls").At(0); call != nil {
			last = call.Get("function").Get("arguments").JSON()
		}
		fmt.Println(response.StatusCode, reply.Get("seen").Str())
	}
}

// withShop answers what is no request to a model as a service would, with what it saw, and notes that in a file.
func withShop(model http.Handler, notes string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/shop") && !strings.HasSuffix(r.URL.Path, "/embeddings") && !strings.HasSuffix(r.URL.Path, "/count_tokens") {
			model.ServeHTTP(w, r)
			return
		}
		appendTo(notes, fmt.Sprintln(r.Method, r.URL, r.Header.Get("Authorization"), r.Header.Get("Openai-Project")))
		if r.URL.Path == "/shop/old" {
			http.Redirect(w, r, "http://"+r.Host+"/shop/new", http.StatusFound)
			return
		}
		io.WriteString(w, value.NewObject("seen", r.URL.Path, "echo", r.Header.Get("Authorization")+" "+r.URL.RawQuery).JSON())
	})
}
