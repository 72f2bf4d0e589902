// Package cloud finds the address and the credentials for a request to AWS or Google Cloud, by each cloud's own library.
package cloud

import (
	"context"
	"net/http"
	"regexp"
	"strings"
)

// Account is the user's at a cloud. It contacts nothing before it is used, and is safe for many goroutines.
type Account interface {
	// Locate says where a request goes. The path and the header are as a client wrote them.
	Locate(ctx context.Context, path string, header http.Header) (Place, error)
	// Sign adds credentials to a request for that place, and returns their secrets.
	Sign(request *http.Request, body string, place Place) (secrets []string, err error)
	// Remedy says what to check when the cloud refuses them.
	Remedy() string
}

// Place is where a request goes.
type Place struct {
	// Origin is the cloud's own scheme and host, or "" if no region is known.
	Origin string
	// Path is the request's, with whatever the cloud needs added.
	Path   string
	region string
}

// regionName keeps what a client sends from naming another host.
var regionName = regexp.MustCompile(`^[a-z0-9-]+$`)

// Getenv reads a variable.
type Getenv func(string) string

func (getenv Getenv) first(names ...string) string {
	for _, name := range names {
		if setting := strings.Trim(getenv(name), "\"' \t\r\n"); setting != "" {
			return setting
		}
	}
	return ""
}

// unlessSet gives a setting to each of the variables that has none.
func (getenv Getenv) unlessSet(setting string, names ...string) (env []string) {
	for _, name := range names {
		if getenv.first(name) == "" {
			env = append(env, name+"="+setting)
		}
	}
	return env
}
