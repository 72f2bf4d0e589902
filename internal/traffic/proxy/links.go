package proxy

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A service's own URLs are stored under a host that never resolves, and served as the proxy's address for it.
// So an agent that follows a link comes back to the proxy, in a recording and in a replay.

// rootMark follows the token in such an address, and says that the path is from the service's root.
const rootMark = "/@"

func standInFor(service string) string {
	return "http://" + url.PathEscape(service) + ".callpact.invalid"
}

// HideOrigin replaces a service's scheme and host in a text, also where JSON has escaped the slashes.
func HideOrigin(text, service string, base *url.URL) string {
	if !strings.Contains(text, base.Host) || !utf8.ValidString(text) {
		return text
	}
	origin := regexp.MustCompile(`https?:\\?/\\?/` + regexp.QuoteMeta(base.Host) + `(?::443|:80)?([^\w.:@-]|\.\W|\.?$)`)
	return origin.ReplaceAllString(text, strings.ReplaceAll(standInFor(service), "$", "$$")+"$1")
}

// leadBack gives a service's response the proxy's addresses.
func (p *Proxy) leadBack(response *http.Response) {
	links := strings.NewReplacer(p.links...)
	body, _ := io.ReadAll(response.Body) // it is in memory
	response.Body = io.NopCloser(strings.NewReader(links.Replace(string(body))))
	if bytes.Contains(body, []byte(".callpact.invalid")) {
		response.Header.Del("Content-Length")
	}
	for _, texts := range response.Header {
		for i, text := range texts {
			texts[i] = links.Replace(text)
		}
	}
}
