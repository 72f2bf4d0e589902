package contract

import (
	"cmp"
	"errors"
	"fmt"
	"sort"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// Variable gives an assert its values.
func (e *evaluation) Variable(name string) *value.Value {
	switch name {
	case ArgumentsRoot:
		return e.Arguments
	case ResultRoot:
		return e.payload
	case IntentRoot:
		return e.Intent
	case "catalogs":
		catalogs := value.NewObject()
		for _, catalog := range e.rule.Catalogs {
			if e.Lookups[catalog.Name] == nil {
				catalogs = catalogs.With(catalog.Name, catalog.List())
			}
		}
		return catalogs
	}
	return nil
}

// History gives an assert the earlier calls.
func (e *evaluation) History() (any, func(any) *expr.Converted) {
	return e.Past.earlierCalls(), func(call any) *expr.Converted { return e.Past.entry(call.(*Earlier)) }
}

// Recall gives an assert what the conversation has shown.
func (e *evaluation) Recall(name string) (expr.Value, error) {
	switch name {
	case "seen":
		return expr.Table(allSeen{e.Subject}), nil
	case "last":
		return expr.Table(lastResults{&e.Past}), nil
	case "messages":
		return expr.List(e.Past.earlierMessages(), func(element any) *expr.Converted {
			m := element.(*message)
			if m.entry.JSON == nil {
				m.entry.JSON = value.NewObject("role", m.role, "text", m.text)
			}
			return &m.entry
		}), nil
	}
	if entity := e.Contract.Entity(name); entity != nil {
		return e.recallNamed(entity)
	}
	return nil, nil
}

// recallNamed returns the entity that the call names, or a list of them if it names them in one.
func (e *evaluation) recallNamed(entity *Entity) (expr.Value, error) {
	keys := gather(e.Arguments, entity.By)
	if !keys.Given() {
		return nil, fmt.Errorf("the call has no %s, and so names no %s", entity.By, entity.Name)
	}
	var found []expr.Value
	var unseen *value.Value
	cell{value: keys}.leaves(func(c cell) {
		if known := e.Past.recall(entity, keyText(c.value)); known != nil {
			found = append(found, expr.Table(known))
		} else if unseen == nil {
			unseen = c.value
		}
	})
	if unseen != nil && e.unseen == nil {
		words, place := e.Past.unseen(entity, unseen)
		e.unseen = &Finding{Path: entity.By.String(), Message: words, Turn: place.turn}
	}
	switch {
	case unseen != nil:
		return nil, errors.New(e.unseen.Message)
	case keys.Kind == value.Array:
		return expr.List(found, nil), nil // its elements are converted already
	}
	return found[0], nil
}

type allSeen struct{ *Subject }

func (a allSeen) Keys() []string { return a.Contract.entityNames() }

func (a allSeen) Member(name string) expr.Value {
	if entity := a.Contract.Entity(name); entity != nil {
		return expr.Table(seenOfKind{&a.Past, entity})
	}
	return nil
}

type seenOfKind struct {
	past   *Moment
	entity *Entity
}

func (s seenOfKind) Keys() []string {
	keys := s.past.register(s.entity).keys
	return keys.texts[:sort.SearchInts(keys.positions, s.past.answered)]
}

func (s seenOfKind) Member(key string) expr.Value {
	if found := s.past.recall(s.entity, key); found != nil {
		return expr.Table(found)
	}
	return nil
}

type lastResults struct{ past *Moment }

func (l lastResults) byTool() map[string][]*Earlier {
	return ofSuccesses(*l.past, indexKey{owner: lastResults{}}, func(call *Earlier, all map[string][]*Earlier) {
		all[call.Tool] = append(all[call.Tool], call)
	})
}

// call returns the tool's call whose successful result came last, or nil.
func (l lastResults) call(tool string) *Earlier {
	calls := l.byTool()[tool]
	known := sort.Search(len(calls), func(i int) bool { return !l.past.knows(calls[i]) })
	if known == 0 {
		return nil
	}
	return calls[known-1]
}

func (l lastResults) Keys() (tools []string) {
	for tool := range l.byTool() {
		if l.call(tool) != nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (l lastResults) Member(tool string) expr.Value {
	call := l.call(tool)
	if call == nil {
		return nil
	}
	call.data.JSON = cmp.Or(call.data.JSON, call.Result.Data(), value.NewNull())
	return call.data.Value()
}

// shownBy returns the call whose result gave what an assert read at that path, or nil.
func (e *evaluation) shownBy(path []string) *Earlier {
	entity := e.Contract.Entity(path[0])
	key := ""
	field := path[1:]
	switch {
	case path[0] == "last" && len(path) > 1:
		return lastResults{&e.Past}.call(path[1])
	case path[0] == "seen" && len(path) > 2:
		entity = e.Contract.Entity(path[1])
		key = path[2]
		field = path[3:]
	case entity != nil:
		key = keyText(gather(e.Arguments, entity.By))
	default:
		return nil
	}
	if s := e.Past.recall(entity, key); s != nil {
		return s.source(field)
	}
	return nil
}
