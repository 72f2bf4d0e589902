package suite

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/fault"
)

// readFaults checks a case's `faults`, which fault.List then reads.
func (r *reader) readFaults(c *Case, list *value.Value) {
	for _, entry := range r.List(list) {
		if r.section(&entry, "fault") {
			r.checkFault(c, &entry)
			c.Faults = list
		}
	}
}

func (r *reader) checkFault(c *Case, entry *value.Value) {
	r.Count(entry.Get("turn"), 1, 1)
	r.Count(entry.Get("times"), 1, 1)
	var given []string
	for _, key := range []string{"tool", "result", "service", "status", "model"} {
		if entry.Get(key) != nil {
			given = append(given, key)
		}
	}
	switch strings.Join(given, " ") {
	case "tool result":
		r.checkToolFault(c, entry.Get("tool"), entry.Get("result"))
	case "service status":
		r.checkService(entry.Get("service"))
		r.checkStatus(entry.Get("status"), "a status from 400 to 599")
	case "model":
		r.checkModelFault(entry.Get("model"))
	default:
		r.Fail(entry, "a fault is {tool, result}, {service, status} or {model}; "+
			"write it as {tool: get_order, result: timeout}, {service: shop, status: 503} or {model: 429}")
	}
}

func (r *reader) checkToolFault(c *Case, tool, result *value.Value) {
	r.wantedTool(r.Text(tool), tool, c)
	if meant := suggest.Slip(result.Str(), fault.Results); meant != "" && meant != result.Str() {
		r.Fail(result, "the tool would return the text %q; did you mean %s? If not, put the text in an object",
			result.Text, meant)
	} else if !result.Given() {
		r.WrongType(result, "error, timeout, empty, or a value of your own")
	}
}

func (r *reader) checkService(named *value.Value) {
	var names []string
	for _, service := range r.suite.Services {
		names = append(names, service.Name)
	}
	if name := r.Text(named); !slices.Contains(names, name) {
		r.Fail(named, "`services` has no %q%s", name, cmp.Or(suggest.Hint(name, names), "; add it there"))
	}
}

func (r *reader) checkModelFault(how *value.Value) {
	if r.suite.Agent == nil {
		r.Fail(how, "a provider's fault tests how an agent retries, and the suite has none; add `agent`, or remove it")
	} else if how.Str() != fault.Cut && how.Str() != fault.Malformed {
		r.checkStatus(how, "a status from 400 to 599, cut or malformed")
	}
}

func (r *reader) checkStatus(status *value.Value, wanted string) {
	if code := status.IntOr(0); code < http.StatusBadRequest || code > 599 {
		r.WrongType(status, wanted)
	}
}
