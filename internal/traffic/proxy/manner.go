package proxy

import (
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// Manner is what a program is run for, which decides its environment.
type Manner struct {
	// Offline keeps it from the network, and Scripted says that a script answers in the place of a model.
	Offline, Scripted bool
	// Providers are those of the chosen model, or of the recordings. There are none where it keeps its own models.
	Providers []string
}

// mannered is a transport that knows what its program is run for.
type mannered interface{ Manner() Manner }

// Replaying returns the manner for a replay of those recordings.
func Replaying(recordings ...*transcript.Transcript) Manner {
	m := Manner{Offline: true}
	for _, t := range recordings {
		m.Scripted = m.Scripted || t.Model == suite.ScriptModel
		for _, turn := range t.Turns {
			name, _, _ := strings.Cut(turn.Context.Model, "/")
			m.Providers = append(m.Providers, name)
		}
		for _, other := range t.Others {
			m.Providers = append(m.Providers, other.Provider)
		}
	}
	m.Providers = slices.Compact(slices.Sorted(slices.Values(m.Providers)))
	return m
}

// needsStandIn reports whether the program may ask one of those providers, and need have no account there.
func (m Manner) needsStandIn(providers ...string) bool {
	isAsked := func(name string) bool { return slices.Contains(m.Providers, name) }
	return m.Scripted || m.Offline && slices.ContainsFunc(providers, isAsked)
}

// vertexSwitches make Google's client ask Vertex AI, whose requests differ a little from the Gemini API's.
var vertexSwitches = []string{"GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI"}

// tokenPaths are where the clouds' libraries get credentials that are good for this proxy alone.
var tokenPaths = map[string]func(token string) string{awsPath: cloud.AWSToken, googlePath: cloud.GoogleToken}

const awsPath, googlePath = "/aws-token", "/google-token"

// prepareClouds sets the variables with which the clouds' clients ask in a replay as they did in the recording.
func (p *Proxy) prepareClouds(m Manner, network suite.Network) error {
	if m.Providers != nil || m.Offline || m.Scripted {
		for _, name := range vertexSwitches {
			p.clouds = append(p.clouds, name+"="+strconv.FormatBool(slices.Contains(m.Providers, provider.Vertex)))
		}
	}
	isIsolated := m.Offline && len(network.Allow) == 0
	base := "http://" + p.address + "/" + p.token
	isOn := func(name string) bool {
		return slices.Contains([]string{"1", "true"}, strings.ToLower(os.Getenv(name)))
	}
	if slices.Contains(m.Providers, provider.Vertex) || slices.ContainsFunc(vertexSwitches, isOn) {
		p.clouds = append(p.clouds, "GOOGLE_GEMINI_BASE_URL="+base+doorMark+"gemini"+provider.GoogleMark)
	}
	if m.needsStandIn(provider.Bedrock, provider.Mantle) {
		p.clouds = append(p.clouds, cloud.AWSRegion(os.Getenv)...)
	}
	if m.needsStandIn(provider.Bedrock, provider.Mantle) || os.Getenv(cloud.BedrockKey) != "" && !m.Offline {
		p.clouds = append(p.clouds, cloud.AWSStandIns(os.Getenv, p.token, base+awsPath, isIsolated)...)
	}
	if !m.needsStandIn(provider.Vertex) {
		return nil
	}
	file, err := os.CreateTemp("", "callpact-*.json")
	if err != nil {
		return err
	}
	defer file.Close()
	p.standIn = file.Name()
	p.clouds = append(p.clouds, cloud.GoogleStandIns(os.Getenv, p.standIn, isIsolated)...)
	_, err = file.WriteString(cloud.GoogleStandIn(base + googlePath))
	return err
}

// startFor returns a proxy for a suite's program. In a replay, reached is told of each request to another host.
func startFor(s *suite.Suite, m Manner, transport http.RoundTripper, reached func(error)) (*Proxy, error) {
	p, err := Start(transport, s.Services, s.Timeouts.Agent)
	if err != nil {
		return nil, err
	}
	err = p.prepareClouds(m, s.Network)
	if err == nil && m.Offline {
		err = p.Fence(s.Network, reached)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}
