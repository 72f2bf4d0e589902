package suite

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// OwnModels names the run in which an agent keeps its own models and providers.
const OwnModels = "agent"

// Service is an HTTP service of an agent's, whose exchanges are recorded.
type Service struct {
	// Variable is the one in the environment that holds its base URL.
	Name, Variable string
}

// Network lists the hosts that a replayed program may reach, and those that are refused without failing it.
type Network struct{ Allow, Drop []string }

// runModel is ModelName for an entry of `models`.
func (s *Suite) runModel(typed string) (string, error) {
	if typed == OwnModels && s.Agent != nil {
		return typed, nil
	}
	return ModelName(typed)
}

func (r *reader) readAgentOptions(root *value.Value) {
	s := r.suite
	for _, key := range []string{"services", "network", "stdout"} {
		if root.Get(key).Given() && s.Agent == nil {
			r.Fail(root.Get(key),
				"`%s` is about an agent's program, and the suite has none; add `agent`, or remove it", key)
		}
	}
	s.PinsStdout = r.Choice(root.Get("stdout"), []string{"pinned", "ignored"}, "ignored") == "pinned"
	if s.PinsStdout && root.Get("agent").Str() == InProcess {
		r.Fail(root.Get("stdout"), "an in-process agent has no standard output of its own; "+
			"check its answer in the Go test, and remove `stdout`")
	}
	if network := root.Get("network"); network.Given() && r.Section(network, "`network`", Keys["network"]) {
		s.Network = Network{Allow: r.hosts(network.Get("allow")), Drop: r.hosts(network.Get("drop"))}
	}
	for _, entry := range r.Mapping(root.Get("services")).Members() {
		variable := entry.Str()
		isProviders := func(d provider.Door) bool {
			return !d.IsCloud() && slices.ContainsFunc(d.URLs, func(u [2]string) bool { return u[0] == variable })
		}
		switch {
		case !variableName().MatchString(variable) || entry.Key == "":
			r.Fail(&entry, "a service needs a name, and the name of the variable that holds its base URL; "+
				"write it as shop: SHOP_URL")
		case slices.ContainsFunc(provider.Doors, isProviders):
			r.Fail(&entry, "%s leads to a provider, whose requests are recorded already; remove this service", variable)
		case slices.ContainsFunc(s.Services, func(other Service) bool { return other.Variable == variable }):
			r.Fail(&entry, "two services have the variable %s; remove one", variable)
		default:
			s.Services = append(s.Services, Service{entry.Key, variable})
		}
	}
}

func (r *reader) hosts(list *value.Value) (hosts []string) {
	for _, item := range source.OneOrMore(list) {
		host := strings.ToLower(r.Text(&item))
		if host == "" || strings.ContainsAny(host, "/ ") {
			r.Fail(&item, "%q is not a host; write it as api.example.com or \"*.example.com\"", item.Text)
		}
		hosts = append(hosts, host)
	}
	return hosts
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

// IsInProcess reports whether a Go test runs the agent, so that no command can.
func (s *Suite) IsInProcess() bool { return s.Agent != nil && len(s.Agent) == 0 }

// AgentMode is the mode in which an agent's replies are read. An agent asks for strict decoding by itself.
func (s *Suite) AgentMode() string {
	if s.Mode == Prompted {
		return Prompted
	}
	return Native
}
