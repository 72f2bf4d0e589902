package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/oauth2/google"

	"github.com/callpact/callpact/internal/base/value"
)

var (
	projectVars  = []string{"GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"}
	locationVars = []string{"GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION"}
)

type googleAccount struct {
	getenv      Getenv
	credentials func() (*google.Credentials, error)
}

// Vertex returns the account for Vertex AI.
func Vertex(getenv Getenv) Account {
	return &googleAccount{getenv, sync.OnceValues(func() (*google.Credentials, error) {
		found, err := google.FindDefaultCredentials(context.Background(), "https://www.googleapis.com/auth/cloud-platform")
		if err != nil {
			const words = "no Google credentials were found (%w); " +
				"run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS"
			return nil, fmt.Errorf(words, err)
		}
		return found, nil
	})}
}

var projectPart = regexp.MustCompile(`/projects/[^/]+/locations/([^/]+)`)

// IsVertexPath tells a path of Vertex AI from one of the Gemini API, since one variable may lead to either.
func IsVertexPath(path string) bool {
	return strings.Contains(path, "/publishers/") || projectPart.MatchString(path)
}

// ProjectIn returns the part of a path that names a project and a location, or "".
func ProjectIn(path string) string { return projectPart.FindString(path) }

// VertexOrigin returns the scheme and host for a path.
func VertexOrigin(path string) string {
	switch named := projectPart.FindStringSubmatch(path); {
	case named == nil || named[1] == "global":
		return "https://aiplatform.googleapis.com"
	case named[1] == "us" || named[1] == "eu":
		return "https://aiplatform." + named[1] + ".rep.googleapis.com"
	case regionName.MatchString(named[1]):
		return "https://" + named[1] + "-aiplatform.googleapis.com"
	}
	return ""
}

// key returns the API key, which Gemini's models take where no project is named.
func (g *googleAccount) key(path string) string {
	if ProjectIn(path) != "" || strings.Contains(path, "/publishers/anthropic/") || g.getenv.first(projectVars...) != "" {
		return ""
	}
	return g.getenv.first("GOOGLE_API_KEY")
}

func (g *googleAccount) Locate(_ context.Context, path string, _ http.Header) (Place, error) {
	version, rest, isModels := strings.Cut(path, "/publishers/")
	if !isModels || ProjectIn(path) != "" || g.key(path) != "" {
		return Place{Origin: VertexOrigin(path), Path: path}, nil
	}
	project := g.getenv.first(projectVars...)
	if project == "" {
		found, err := g.credentials()
		if err != nil {
			return Place{}, err
		}
		project = found.ProjectID
	}
	if project == "" {
		return Place{}, errors.New("no project is known; set GOOGLE_CLOUD_PROJECT")
	}
	location := cmp.Or(g.getenv.first(locationVars...), "global")
	if strings.HasPrefix(rest, "anthropic/") {
		location = cmp.Or(g.getenv.first("CLOUD_ML_REGION"), location)
	}
	path = version + "/projects/" + url.PathEscape(project) + "/locations/" + url.PathEscape(location) + "/publishers/" + rest
	return Place{Origin: VertexOrigin(path), Path: path}, nil
}

func (g *googleAccount) Sign(request *http.Request, _ string, place Place) ([]string, error) {
	if key := g.key(place.Path); key != "" {
		request.Header.Set("X-Goog-Api-Key", key)
		return []string{key}, nil
	}
	found, err := g.credentials()
	if err != nil {
		return nil, err
	}
	token, err := found.TokenSource.Token()
	if err != nil {
		return nil, fmt.Errorf("no token came from Google (%w); %s", err, g.Remedy())
	}
	token.SetAuthHeader(request)
	file, _ := value.ParseLenient(string(found.JSON))
	const quotaHeader = "X-Goog-User-Project"
	quota := cmp.Or(request.Header.Get(quotaHeader), g.getenv.first("GOOGLE_CLOUD_QUOTA_PROJECT"), file.Get("quota_project_id").Str())
	if quota != "" {
		request.Header.Set(quotaHeader, quota)
	}
	return []string{token.AccessToken}, nil
}

func (g *googleAccount) Remedy() string {
	return "check that your Google credentials are valid, and may use this model in GOOGLE_CLOUD_PROJECT"
}

// GoogleStandIn returns a file of credentials whose tokens come from a URL, where GoogleToken answers.
// It is the one kind of file in which Google's libraries all take the URL.
func GoogleStandIn(tokenURL string) string {
	return value.NewObject(
		"type", "external_account",
		"audience", "callpact",
		"subject_token_type", "urn:ietf:params:oauth:token-type:jwt",
		"token_url", tokenURL,
		"credential_source", value.NewObject("url", tokenURL),
	).JSON()
}

// GoogleToken is the body that grants a token.
func GoogleToken(token string) string {
	const aDay = 24 * 60 * 60
	return value.NewObject("access_token", token, "token_type", "Bearer", "expires_in", aDay).JSON()
}

// GoogleStandIns is AWSStandIns for Vertex AI, given the path of a GoogleStandIn.
func GoogleStandIns(getenv Getenv, file string, isIsolated bool) []string {
	const fileVar = "GOOGLE_APPLICATION_CREDENTIALS"
	env := append(getenv.unlessSet("callpact", projectVars...), getenv.unlessSet("global", locationVars...)...)
	if isIsolated || getenv.first(fileVar) == "" {
		env = append(env, fileVar+"="+file)
	}
	return env
}
