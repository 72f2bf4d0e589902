package gateway

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	handler                            http.Handler
	requests, calls, findings, reloads *prometheus.CounterVec
	unlogged                           prometheus.Counter

	// seen has the labels so far, since clients and models choose them.
	mutex sync.Mutex
	seen  map[[3]string]bool
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).
			NewCounterVec(prometheus.CounterOpts{Name: "callpact_" + name, Help: help}, labels)
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("requests_total", "Clients' requests.", "provider", "outcome"),
		calls:    counter("calls_total", "Calls that models made.", "model", "tool", "outcome"),
		findings: counter("findings_total", "Clauses that were broken.", "model", "tool", "rule", "outcome"),
		reloads:  counter("reloads_total", "Edits to the suite.", "outcome"),
		unlogged: counter("unlogged_total", "Lines that could not be written to the log.").WithLabelValues(),
		seen:     map[[3]string]bool{},
	}
}

// The outcomes of a call that are not also a request's.
const (
	heldBack = "held_back"
	warned   = "warned"
)

// count adds the verdicts of an attempt with that outcome.
func (m *metrics) count(exit *redact.Exit, model string, answer judge.Answer, outcome string) {
	calls := answer.Calls
	if answer.Structured != nil {
		calls = append(slices.Clip(calls), *answer.Structured)
	}
	for i, call := range calls {
		own, tool := outcome, call.Tool
		switch {
		case i == len(answer.Calls): // words stop nothing
			own = observed
		case call.MayRun() && outcome == refused:
			own = heldBack
		case call.MayRun():
			own = passed
		case call.Bucket == judge.UnknownTool || call.Bucket == judge.ParseFailure && call.Arguments == nil && call.ID == "":
			tool = "(unknown)"
		}
		if i < len(answer.Calls) {
			labels := m.bounded(exit, model, tool, "")
			m.calls.WithLabelValues(labels[0], labels[1], own).Inc()
		}
		for _, finding := range call.Findings {
			labels, result := m.bounded(exit, model, tool, ruleOf(finding)), own
			if finding.Warns() {
				result = warned
			}
			m.findings.WithLabelValues(labels[0], labels[1], labels[2], result).Inc()
		}
	}
}

// ruleOf leaves out the field of a schema's clause, which the model may have made up.
func ruleOf(f contract.Finding) string {
	if parts := strings.SplitN(f.Clause, ":", 3); f.Layer == contract.SchemaLayer && len(parts) == 3 {
		return parts[0] + ":" + parts[1]
	}
	return f.Clause
}

// bounded returns labels as they may be shown. Past the limit, new ones count together.
func (m *metrics) bounded(exit *redact.Exit, model, tool, rule string) [3]string {
	const longest = 100
	labels := [3]string{model, tool, rule}
	for i, label := range labels {
		labels[i] = strings.Clone(strings.ToValidUTF8(value.Shorten(exit.Text(label), longest), "?"))
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.seen[labels] && len(m.seen) >= limits.MetricLabels {
		return [3]string{"(other)", "(other)", "(other)"}
	}
	m.seen[labels] = true
	return labels
}
