package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// observation is what one conversation shows.
type observation struct {
	facts   map[fact]bool
	calls   []*observedCall
	offered []conversation.Tool
}

// observedCall is a call that can be read.
type observedCall struct {
	conversation.Call
	ids []identifier
	// facts count only if the call succeeds.
	facts []fact
}

type identifier struct{ field, text string }

// observer follows one conversation.
type observer struct {
	observation
	// trails are by the text of each identifier that some call uses. Nothing else in a result is indexed.
	trails map[string]*trail
	// earlier lists the tools that have succeeded with an identifier in a field.
	earlier map[identifier][]string
	// latest has each tool's last result, if that is an object, and kin the last few objects with each key.
	latest map[string]*value.Value
	kin    map[string][]*value.Value
	// lastDone is the tool that succeeded last, until the user speaks.
	lastDone string
}

// Each call is set against all that is known of its identifiers. These bound that, since in a long conversation it
// would grow with every result.
const (
	mostMembers = 128
	mostPaths   = 64
)

// trail is what results have said of one identifier.
type trail struct {
	sources []string
	// objects are by the key under which they have it.
	objects map[string]*object
	// silent are the tools that were given it since an object last showed it.
	silent []string
}

type object struct {
	*value.Value
	shownBy string
}

func observe(talk *conversation.Conversation, known *contract.Contract) *observation {
	o := &observer{
		observation: observation{facts: map[fact]bool{}, offered: offersIn(talk)},
		trails:      map[string]*trail{},
		earlier:     map[identifier][]string{},
		latest:      map[string]*value.Value{},
		kin:         map[string][]*value.Value{},
	}
	calls := o.readCalls(talk)
	waiting := calls
	toolsRan := hasResults(talk)
	for i := range talk.Events {
		e := &talk.Events[i]
		o.hear(e)
		for _, c := range waiting[:len(e.Calls)] {
			o.before(c)
			if !toolsRan {
				o.count(c)
			}
		}
		waiting = waiting[len(e.Calls):]
		if e.Kind == conversation.ToolResult && e.Call > 0 {
			o.answer(calls[e.Call-1], e, known)
		}
	}
	return &o.observation
}

func offersIn(talk *conversation.Conversation) (offered []conversation.Tool) {
	var last *conversation.Reply
	for _, e := range talk.Events {
		if e.Reply != nil && e.Reply != last {
			last = e.Reply
			offered = append(offered, last.Offered...)
		}
	}
	return offered
}

// readCalls returns a conversation's calls, and starts a trail for each identifier in them.
func (o *observer) readCalls(talk *conversation.Conversation) (calls []*observedCall) {
	for _, e := range talk.Events {
		for _, call := range e.Calls {
			c := &observedCall{Call: call}
			c.findIdentifiers(call.Arguments, nil)
			for _, id := range c.ids {
				o.trails[id.text] = &trail{objects: map[string]*object{}}
			}
			calls = append(calls, c)
		}
	}
	return calls
}

// answer takes in a call's result. A call that failed shows nothing.
func (o *observer) answer(c *observedCall, e *conversation.Event, known *contract.Contract) {
	if c.Arguments == nil {
		return
	}
	if result := known.Read(c.Tool, c.Arguments, e); result.Succeeded() {
		o.count(c)
		o.after(c, result.Data())
	}
}

// hasResults is false where no tool ever ran. Every call then counts, since none is known to have failed.
func hasResults(talk *conversation.Conversation) bool {
	return slices.ContainsFunc(talk.Events, func(e conversation.Event) bool {
		return e.Kind == conversation.ToolResult
	})
}

func (c *observedCall) findIdentifiers(v *value.Value, field contract.Field) {
	if (v.Is(value.String) || v.Is(value.Number)) && v.Text != "" && contract.IsIdentifier(field, v) {
		c.ids = append(c.ids, identifier{field.String(), v.Text})
	}
	for i := range v.Items() {
		c.findIdentifiers(&v.Kids[i], field)
	}
	for i := range v.Members() {
		if kid := &v.Kids[i]; isPlainName(kid.Key) {
			c.findIdentifiers(kid, append(slices.Clip(field), kid.Key))
		}
	}
}

func (o *observer) count(c *observedCall) {
	if c.Arguments == nil {
		return
	}
	o.calls = append(o.calls, c)
	for _, f := range c.facts {
		o.facts[f] = true
	}
	c.facts = nil
}

// before notes how a call stands to what is known when it is made.
func (o *observer) before(c *observedCall) {
	note := func(f fact) {
		f.tool = c.Tool
		c.facts = append(c.facts, f)
	}
	note(fact{kind: called})
	noteAmounts(c, note)
	for _, id := range c.ids {
		t := o.trails[id.text]
		note(fact{kind: gave, field: id.field})
		note(fact{kind: cameFrom, field: id.field, about: strings.Join(t.sources, "\n")})
		for _, tool := range o.earlier[id] {
			note(fact{kind: followed, field: id.field, about: tool})
		}
		for key, object := range t.objects {
			note(fact{kind: named, field: id.field, key: key})
			o.noteOwnership(id, key, object, note)
			for _, member := range object.Kids {
				if isState(&member) {
					note(fact{kind: stood, field: id.field, key: key, about: member.Key, is: member.JSON()})
				}
			}
			if argument := c.Arguments.Get(id.field); argument != nil && argument.Kind < value.Array {
				relate(c, id, object.Value, func(argument, relation string) {
					note(fact{kind: related, field: id.field, key: key, about: argument, is: relation})
				})
			}
		}
	}
}

// isState reports whether a member could be one of a few words that say how something stands.
func isState(member *value.Value) bool {
	const longest = 32
	text := member.Str()
	isWord := text != "" && len(text) <= longest && !strings.ContainsAny(text, "0123456789@/")
	return isPlainName(member.Key) && (isWord || member.Kind == value.Bool)
}

// after takes in a successful result.
func (o *observer) after(c *observedCall, data *value.Value) {
	shown := &reading{observer: o, observedCall: c, showed: map[string]bool{}, objects: map[identifier]*value.Value{}}
	o.lastDone = c.Tool
	if data.Is(value.Object) {
		o.latest[c.Tool] = data
	}
	if data != nil {
		shown.walk(data, nil)
		shown.imply(data)
	}
	for _, id := range c.ids {
		if !slices.Contains(o.earlier[id], c.Tool) {
			o.earlier[id] = append(o.earlier[id], c.Tool)
		}
		t := o.trails[id.text]
		if !shown.showed[id.text] && len(t.objects) > 0 && !slices.Contains(t.silent, c.Tool) {
			t.silent = append(t.silent, c.Tool)
		}
	}
	switch {
	case shown.changed:
		o.facts[fact{kind: changed, tool: c.Tool}] = true
	case creates(c.Arguments, data):
		o.facts[fact{kind: created, tool: c.Tool}] = true
	case acknowledges(c, data):
		o.facts[fact{kind: acknowledged, tool: c.Tool}] = true
	case len(cmp.Or(data, c.Arguments).Kids) > 0:
		o.facts[fact{kind: informed, tool: c.Tool}] = true
	}
}

// creates reports whether a result repeats most of several arguments, beside an identifier of its own.
func creates(arguments, data *value.Value) bool {
	repeated, hasOwn := 0, false
	for _, member := range data.Members() {
		if given := arguments.Get(member.Key); given == nil {
			hasOwn = hasOwn || isIdentifier(member)
		} else if value.Equal(given, &member) {
			repeated++
		}
	}
	return hasOwn && repeated >= 2 && 2*repeated > len(arguments.Kids)
}

// acknowledges reports whether a result says little more than that something was done to what the call names.
func acknowledges(c *observedCall, data *value.Value) bool {
	const fewMembers, shortText = 3, 200
	if len(c.ids) == 0 {
		return false
	}
	doneWords := []string{"ok", "done", "success"}
	if data.Is(value.Object) {
		saysDone := data.Get("ok").True() || data.Get("success").True() ||
			strings.Contains(strings.ToLower(data.Get("message").Str()), "success")
		return len(data.Kids) <= fewMembers && (saysDone || slices.Contains(doneWords, data.Get("status").Str()))
	}
	text := data.Str()
	if data.True() || slices.Contains(doneWords, strings.ToLower(strings.Trim(text, ".! "))) {
		return true
	}
	return len(text) <= shortText && strings.Contains(text, " ") && strings.Contains(text, c.ids[0].text)
}

// isIdentifier reports whether an object's member is one identifier.
func isIdentifier(member value.Value) bool {
	return member.Kind < value.Array && contract.IsIdentifier(contract.Field{member.Key}, &member)
}
