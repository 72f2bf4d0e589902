package recorder

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// other is an exchange that asks for no answer of a model.
type other struct {
	transcript.Other
	began int
	// err says why it does not belong in a transcript.
	err error
}

// findServices reads the base URL of each of the suite's services.
func (s *session) findServices() error {
	s.services = map[string]*url.URL{}
	for _, service := range s.Services {
		base, err := url.Parse(strings.TrimSpace(os.Getenv(service.Variable)))
		if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
			// Its text is not shown, as it may hold a password.
			return s.Spots["services"].Errorf(
				"%s holds no http or https URL, so the service %s cannot be reached; set it to the base URL of one that is safe to record against",
				service.Variable, service.Name,
			)
		}
		s.secrets.AddRequest(base, nil)
		s.services[service.Name] = base
	}
	return nil
}

// forwardOther passes such a request on, and reads its response whole.
func (t *tap) forwardOther(r *http.Request, to proxy.Destination) (*http.Response, error) {
	request, refusal := t.requests.ReadOther(r, to)
	if refusal != nil {
		return refusal, nil
	}
	o := &other{Other: request.Other}
	if !t.admitOther(o) {
		return proxy.Refusal(http.StatusBadRequest, "the recording has ended"), nil
	}
	defer t.inFlight.Done()
	s := t.session
	t.learn(append(request.Secrets, redact.HeaderCredentials(r.Header)...))
	ctx, cancel := context.WithTimeout(t.ctx, cmp.Or(s.options.Timeout, 10*time.Minute))
	defer cancel()
	response, judge, err := s.upstream.OpenOther(ctx, r, request)
	if err == nil {
		o.Response, err = provider.Capture(response, time.Now(), io.Discard)
		if err == nil && judge != nil {
			o.err = judge(o.Response, response.Header)
		}
	}
	if err != nil {
		o.err = fmt.Errorf("%s %s: %w", o.Method, o.Path, err)
	}
	t.settleOther(o, len(request.Plain))
	if err != nil {
		return nil, errors.New(s.redactor().Text(o.err.Error()))
	}
	if to.Door != "" {
		response.Body = io.NopCloser(strings.NewReader(s.keys().Body(o.Body))) // it may echo the key
		return response, nil
	}
	t.learn(append(redact.Record{}.Credentials(o.Body), redact.HeaderCredentials(response.Header)...))
	s.secrets.AddResponse(response.Header)
	s.hideOrigins(o, response.Header)
	o.Header = keptHeaders(response.Header)
	response.Body = io.NopCloser(strings.NewReader(o.Body))
	return response, nil
}

// hideOrigins makes the services' own URLs in an answer lead back to the proxy.
func (s *session) hideOrigins(o *other, header http.Header) {
	// Two services may share a host, and a link is most likely to the one that gave it.
	for _, name := range append([]string{o.Service}, slices.Sorted(maps.Keys(s.services))...) {
		base := s.services[name]
		if base == nil {
			continue
		}
		o.Body = proxy.HideOrigin(o.Body, name, base)
		for _, texts := range header {
			for i, text := range texts {
				texts[i] = proxy.HideOrigin(text, name, base)
			}
		}
	}
}

// learn takes secrets, but for what the case itself says, which must stay in the conversation.
func (t *tap) learn(secrets []string) {
	for _, secret := range secrets {
		if !strings.Contains(t.task.JSON(), secret) {
			t.session.secrets.Add(secret)
		}
	}
}

// keptHeaders leaves out cookies, and what is about one connection or moment.
func keptHeaders(header http.Header) http.Header {
	kept := header.Clone()
	for _, name := range []string{
		"Set-Cookie", "Content-Type", "Content-Length", "Date", "Server",
		"Connection", "Keep-Alive", "Transfer-Encoding", "Alt-Svc",
	} {
		kept.Del(name)
	}
	return kept
}

func (t *tap) admitOther(o *other) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.finished {
		return false
	}
	t.clock++
	o.began, t.others = t.clock, append(t.others, o)
	t.inFlight.Add(1)
	return true
}

func (t *tap) settleOther(o *other, requestBytes int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.otherBytes += len(o.Body)
	if o.Counted() == nil {
		t.otherBytes += requestBytes
	}
	if _, fatal := errors.AsType[*provider.FatalError](o.err); fatal {
		t.stop(o.err)
	} else if len(t.others) > limits.OtherExchanges || t.otherBytes > limits.OtherBytes {
		t.stop(fmt.Errorf(
			"the agent's requests for other than answers pass the limit of %d, or of %d MiB, in one case; let it make fewer",
			limits.OtherExchanges, limits.OtherBytes>>20,
		))
	}
}

// openService sends a request to a service as it came. It follows no redirect, so it reaches that host alone.
func (s *session) openService(
	ctx context.Context,
	original *http.Request,
	o *proxy.OtherRequest,
) (*http.Response, error) {
	base := s.services[o.Service]
	path, query := o.Path, original.URL.RawQuery
	if !o.FromRoot {
		path = base.EscapedPath()
		if o.Path != "" {
			path = strings.TrimSuffix(path, "/") + o.Path
		}
		query = strings.Trim(query+"&"+base.RawQuery, "&")
	}
	request, err := http.NewRequestWithContext(
		ctx,
		o.Method,
		base.Scheme+"://"+base.Host+"/"+strings.TrimPrefix(path, "/"),
		strings.NewReader(o.Raw),
	)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery, request.Header = query, original.Header.Clone()
	for _, name := range []string{"Accept-Encoding", "Connection", "Upgrade", "Expect"} {
		request.Header.Del(name)
	}
	password, _ := base.User.Password()
	if base.User != nil && !o.FromRoot &&
		request.Header.Get("Authorization") == "" {
		request.Header.Set(
			"Authorization",
			"Basic "+base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)),
		)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the service %s cannot be reached: %w; start it, or check its variable", o.Service, err)
	}
	// Without its host, an address of the service leads back to the proxy, in a replay too.
	for _, name := range []string{"Location", "Content-Location"} {
		if target, err := url.Parse(response.Header.Get(name)); err == nil && target.Host == base.Host {
			response.Header.Set(name, target.RequestURI())
		}
	}
	return response, nil
}

// keepOthers adds them to a recording whose turns are those exchanges.
func (t *tap) keepOthers(recording *transcript.Transcript, turns []*exchange) error {
	variables := redact.Environment()
	for i, o := range t.others {
		if o.err != nil {
			if !slices.ContainsFunc(t.others[i+1:], func(later *other) bool {
				return later.Path == o.Path && value.Equal(later.Request, o.Request)
			}) {
				return o.err
			}
			continue
		}
		var running []conversation.Call
		for number, x := range turns {
			if x.answered < o.began && (o.After == 0 || x.answered > turns[o.After-1].answered) {
				o.After = number + 1
			}
			if x.answered < o.began && (x.next == nil || x.next.began > o.began) {
				running = append(running, x.reply.Calls...)
			}
		}
		o.Tool = o.MadeBy(running)
		if o.Counted() == nil {
			o.hideVariables(variables, turns)
		}
		recording.AppendOther(o.Other)
	}
	return nil
}

// hideVariables takes the values of secret variables out of the request, and out of the answer unless a model saw them.
// A replay takes any text where one was in a request, so it does not matter that they differ between machines.
func (o *other) hideVariables(secrets []string, turns []*exchange) {
	hide := redact.New(secrets, nil)
	o.Path = hide.Text(o.Path)
	o.Query = hide.Value(o.Query)
	o.Request = hide.Value(o.Request)
	var unseen []string
	answer := o.Body + fmt.Sprint(o.Header)
	for _, secret := range secrets {
		one := redact.New([]string{secret}, nil)
		saw := func(x *exchange) bool { return one.Value(x.Request) != x.Request }
		if one.Text(answer) != answer && !slices.ContainsFunc(turns, saw) {
			unseen = append(unseen, secret)
		}
	}
	hide = redact.New(unseen, nil)
	o.Body = hide.Data(o.Body)
	for _, texts := range o.Header {
		for i, text := range texts {
			texts[i] = hide.Text(text)
		}
	}
}

// othersEssence is what counts of a transcript's others, in whatever order they came.
func (s *session) othersEssence(t *transcript.Transcript) *value.Value {
	var fingerprints []string
	for _, o := range t.Others {
		said := value.NewObject(
			"to", o.Service+" "+o.Provider,
			"method", o.Method,
			"path", o.Path,
			"query", o.Query,
			"request", o.Request,
			"status", o.Status,
			"body", o.Body,
		)
		fingerprints = append(fingerprints, s.Volatile.Mask(said).Fingerprint())
	}
	slices.Sort(fingerprints)
	return value.NewStrings(fingerprints)
}
