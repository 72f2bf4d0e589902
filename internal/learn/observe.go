package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// fact is something that one call showed. The census counts the conversations in which each stands.
type fact struct {
	kind factKind
	// field is an argument that holds identifiers, and key the member under which results show them.
	tool, field, key string
	about, is        string
}

type factKind uint8

const (
	called factKind = iota
	// gave: the call has the field.
	gave
	// cameFrom: about is all the sources of one of the field's values, and is empty if there is none.
	cameFrom
	// followed: a call to the tool in about had the same value in the field.
	followed
	// named: the field names an object that was seen with the key.
	named
	// stood: that object then had the value is in its member about.
	stood
	// related: the argument in about stood to that object as the CEL in is says, with %s for the object.
	related
	// showed: the tool's result has such an object. With is "implied", only its call gives the key.
	showed
	// mentioned: a result has the key in an object that is something else.
	mentioned
	// shared: one result has two objects with the same value under the key, which is then no identity.
	shared
	// exists: some object with the key has the value is in its member about.
	exists
	// moved: a call changed that member to a value that none of its arguments gave.
	moved
	// changed, created and acknowledged are signs that the tool writes, and informed that it reads.
	changed
	created
	acknowledged
	informed
)

// observation is what one conversation shows.
type observation struct {
	facts   map[fact]bool
	calls   []*step
	offered []conversation.Tool
}

// step is a call that can be read.
type step struct {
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
}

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
	o := &observer{observation: observation{facts: map[fact]bool{}}, trails: map[string]*trail{}, earlier: map[identifier][]string{}}
	var steps []*step
	var offer *conversation.Reply
	for _, e := range talk.Events {
		if e.Reply != nil && e.Reply != offer {
			offer, o.offered = e.Reply, append(o.offered, e.Reply.Offered...)
		}
		for _, call := range e.Calls {
			s := &step{Call: call}
			s.findIdentifiers(call.Arguments, nil)
			for _, id := range s.ids {
				o.trails[id.text] = &trail{objects: map[string]*object{}}
			}
			steps = append(steps, s)
		}
	}
	asked, hasResults := 0, hasResults(talk)
	for _, e := range talk.Events {
		for _, s := range steps[asked : asked+len(e.Calls)] {
			if o.before(s); !hasResults {
				o.count(s)
			}
		}
		if asked += len(e.Calls); e.Kind != conversation.ToolResult || e.Call == 0 {
			continue
		}
		if s := steps[e.Call-1]; s.Arguments != nil {
			if result := known.Read(s.Tool, s.Arguments, &e); result.Succeeded() {
				o.count(s)
				o.after(s, result.Data())
			}
		}
	}
	return &o.observation
}

// hasResults is false where no tool ever ran. Every call then counts, since none is known to have failed.
func hasResults(talk *conversation.Conversation) bool {
	return slices.ContainsFunc(talk.Events, func(e conversation.Event) bool { return e.Kind == conversation.ToolResult })
}

func (s *step) findIdentifiers(v *value.Value, field contract.Field) {
	if (v.Is(value.String) || v.Is(value.Number)) && v.Text != "" && contract.IsIdentifier(field, v) {
		s.ids = append(s.ids, identifier{field.String(), v.Text})
	}
	for i := range v.Items() {
		s.findIdentifiers(&v.Kids[i], field)
	}
	for i := range v.Members() {
		if kid := &v.Kids[i]; isPlainName(kid.Key) {
			s.findIdentifiers(kid, append(slices.Clip(field), kid.Key))
		}
	}
}

func (o *observer) count(s *step) {
	if s.Arguments == nil {
		return
	}
	o.calls = append(o.calls, s)
	for _, f := range s.facts {
		o.facts[f] = true
	}
}

// before notes how a call stands to what is known when it is made.
func (o *observer) before(s *step) {
	note := func(f fact) {
		f.tool = s.Tool
		s.facts = append(s.facts, f)
	}
	note(fact{kind: called})
	for _, id := range s.ids {
		t := o.trails[id.text]
		note(fact{kind: gave, field: id.field})
		note(fact{kind: cameFrom, field: id.field, about: strings.Join(t.sources, "\n")})
		for _, tool := range o.earlier[id] {
			note(fact{kind: followed, field: id.field, about: tool})
		}
		for key, object := range t.objects {
			note(fact{kind: named, field: id.field, key: key})
			for _, member := range object.Kids {
				if isState(&member) {
					note(fact{kind: stood, field: id.field, key: key, about: member.Key, is: member.JSON()})
				}
			}
			if argument := s.Arguments.Get(id.field); argument != nil && argument.Kind < value.Array {
				relate(s, id, object.Value, func(argument, relation string) {
					note(fact{kind: related, field: id.field, key: key, about: argument, is: relation})
				})
			}
		}
	}
}

// isState reports whether a member could be one of a few words that say how something stands.
func isState(member *value.Value) bool {
	const longest = 32
	return isPlainName(member.Key) && (member.Kind == value.Bool ||
		member.Kind == value.String && member.Text != "" && len(member.Text) <= longest && !strings.ContainsAny(member.Text, "0123456789@/"))
}

// after takes in a successful result.
func (o *observer) after(s *step, data *value.Value) {
	shown := &reading{observer: o, step: s, showed: map[string]bool{}, objects: map[identifier]*value.Value{}}
	if data != nil {
		shown.walk(data, nil)
		shown.imply(data)
	}
	for _, id := range s.ids {
		if !slices.Contains(o.earlier[id], s.Tool) {
			o.earlier[id] = append(o.earlier[id], s.Tool)
		}
		if t := o.trails[id.text]; !shown.showed[id.text] && len(t.objects) > 0 && !slices.Contains(t.silent, s.Tool) {
			t.silent = append(t.silent, s.Tool)
		}
	}
	switch {
	case shown.changed:
		o.facts[fact{kind: changed, tool: s.Tool}] = true
	case creates(s.Arguments, data):
		o.facts[fact{kind: created, tool: s.Tool}] = true
	case acknowledges(s, data):
		o.facts[fact{kind: acknowledged, tool: s.Tool}] = true
	case len(cmp.Or(data, s.Arguments).Kids) > 0:
		o.facts[fact{kind: informed, tool: s.Tool}] = true
	}
}

// creates reports whether a result repeats most of several arguments, beside an identifier of its own.
func creates(arguments, data *value.Value) bool {
	repeated, hasOwn := 0, false
	for _, member := range data.Members() {
		if given := arguments.Get(member.Key); given == nil {
			hasOwn = hasOwn || member.Kind < value.Array && contract.IsIdentifier(contract.Field{member.Key}, &member)
		} else if value.Equal(given, &member) {
			repeated++
		}
	}
	return hasOwn && repeated >= 2 && 2*repeated > len(arguments.Kids)
}

// acknowledges reports whether a result says little more than that something was done to what the call names.
func acknowledges(s *step, data *value.Value) bool {
	const fewMembers, shortText = 3, 200
	if len(s.ids) == 0 {
		return false
	}
	if data.Is(value.Object) {
		return len(data.Kids) <= fewMembers && (data.Get("ok").True() || data.Get("success").True() || slices.Contains([]string{"ok", "success", "done"}, data.Get("status").Str()))
	}
	text := data.Str()
	return data.True() || slices.Contains([]string{"ok", "done", "success"}, strings.ToLower(strings.Trim(text, ".! "))) ||
		len(text) <= shortText && strings.Contains(text, " ") && strings.Contains(text, s.ids[0].text)
}
