package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// address is a base URL, and where it came from.
type address struct {
	url *url.URL
	// source is the flag or the variable that gave it, and "" for the provider's own.
	source string
}

func findAddress(p *Provider, flag string, getenv func(string) string) (address, error) {
	source, text := "--base-url", strings.TrimSpace(flag)
	if text == "" {
		source, text = firstSet(getenv, p.URLVars)
	}
	text = cmp.Or(text, p.BaseURL)
	if text == "" && p.account != nil {
		return address{url: &url.URL{}}, nil // each request finds its own
	}
	if text == "" {
		return address{}, fmt.Errorf(
			"%s has no address of its own: set %s to your endpoint, or give --base-url",
			p.Name, p.URLVars[0],
		)
	}
	if p.Name == nameOllama && !strings.Contains(text, "://") {
		text = ollamaURL(text)
	}
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || !isPort(u.Port()) {
		// The text is not shown: in a broken URL there is no telling which part is a password.
		return address{}, fmt.Errorf("%s is not an http or https URL: write one such as %s",
			source, cmp.Or(p.BaseURL, "https://RESOURCE.openai.azure.com"))
	}
	if p.Name == nameOllama && net.ParseIP(u.Hostname()).IsUnspecified() {
		// The server reads OLLAMA_HOST too, as the address to listen on.
		u.Host = strings.TrimSuffix("127.0.0.1:"+u.Port(), ":")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	u.RawPath = strings.TrimRight(u.RawPath, "/")
	u.Fragment = ""
	if (u.Path == "" || slices.Contains(p.URLVars, source)) && !strings.HasSuffix(u.Path, p.apiPath) {
		u.Path += p.apiPath
	}
	for _, variable := range doorNamed(p.Name).URLs {
		if p.account != nil { // a cloud's paths are whole
			u.Path = strings.TrimSuffix(u.Path, variable[1])
		}
	}
	return address{u, source}, nil
}

// orOrigin returns a cloud's origin for one request, unless the user gave an address.
func (a address) orOrigin(origin string) (address, error) {
	if a.source != "" {
		return a, nil
	}
	if origin == "" {
		return a, errors.New("no valid region is known; set AWS_REGION for Bedrock, or GOOGLE_CLOUD_LOCATION for Vertex AI")
	}
	u, err := url.Parse(origin)
	return address{url: u}, err
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return text == "" || err == nil
}

// ollamaURL completes a host, or a host and port, as Ollama's own clients do.
func ollamaURL(text string) string {
	hostPort, path, _ := strings.Cut(text, "/")
	if hostPort == "ollama.com" {
		return "https://" + text
	}
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		host, port = strings.Trim(hostPort, "[]"), "11434"
	}
	return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + "/" + path
}

// join appends a codec's path, which may have a query. Whatever the path, the host stays the same.
func (a address) join(path string) string {
	path, query, _ := strings.Cut(path, "?")
	base := *a.url
	base.RawQuery, base.ForceQuery = "", false
	joined := base.String() + "/" + strings.TrimPrefix(path, "/")
	query = strings.Trim(query+"&"+a.url.RawQuery, "&")
	if query != "" {
		joined += "?" + query
	}
	return joined
}

// String returns the URL without the parts that may be secret.
func (a address) String() string {
	if a.url.Host == "" {
		return "its region's address"
	}
	return a.url.Scheme + "://" + a.url.Host + a.url.EscapedPath()
}
