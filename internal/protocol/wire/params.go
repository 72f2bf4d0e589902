package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// layout says where one protocol's requests keep their parameters. Places are dotted paths.
type layout struct {
	// places has the place of each portable setting that the protocol knows.
	places map[string]string
	// synonyms are other keys for portable settings. Such a key is sent as it is spelt.
	synonyms map[string]string
	// container holds the parameters that are not in topLevel. Without one, all are at the top.
	container string
	topLevel  []string
	// toolChoice translates auto, required, none or a tool's name.
	toolChoice func(choice string) *value.Value
}

var portableSettings = []string{"temperature", "top_p", "max_tokens", "seed", "tool_choice"}

// apply puts the settings into a request, and then the user's overrides.
func (l layout) apply(request *value.Value, s Setup) *value.Value {
	for _, name := range portableSettings {
		if setting := s.Settings.Get(name); setting.Given() && (name != "tool_choice" || s.sendsTools()) {
			request = l.override(request, name, setting)
		}
	}
	// Removals go first, so that removing one spelling and giving another works in either order.
	for _, given := range []bool{false, true} {
		for _, param := range s.Params.Members() {
			if param.Given() == given {
				request = l.override(request, param.Key, &param)
			}
		}
	}
	return request
}

func (l layout) override(request *value.Value, key string, setting *value.Value) *value.Value {
	switch {
	case slices.Contains(portableSettings, key):
		if l.places[key] == "" {
			return request
		}
		if key == "tool_choice" && setting.Is(value.String) {
			setting = l.toolChoice(setting.Text)
		}
		key = l.places[key]
	case l.synonyms[key] != "":
		request = setPath(request, l.places[l.synonyms[key]], nil)
	case key == l.container && setting.Is(value.Object):
		for _, param := range setting.Members() {
			request = setPath(request, key+"."+param.Key, &param)
		}
		return request
	case l.container != "" && key != l.container && !strings.Contains(key, ".") && !slices.Contains(l.topLevel, key):
		key = l.container + "." + key
	}
	return setPath(request, strings.TrimPrefix(key, "."), setting)
}

// setPath returns the object with a setting at a dotted path. Null removes what is there, and
// with it any object that this leaves empty.
func setPath(object *value.Value, path string, setting *value.Value) *value.Value {
	key, rest, deeper := strings.Cut(path, ".")
	switch {
	case !deeper && setting.Given():
		return object.With(key, setting)
	case !deeper:
		return object.Without(key)
	case !setting.Given() && !object.Get(key).Is(value.Object):
		return object
	}
	if inner := setPath(object.Get(key), rest, setting); len(inner.Kids) > 0 {
		return object.With(key, inner)
	}
	return object.Without(key)
}

func (s Setup) sendsTools() bool { return len(s.Tools) > 0 && !s.Style.InText() }

// toolList returns the declarations of the tools, or nil if none are sent.
func (s Setup) toolList(declare func(conversation.Tool) *value.Value) *value.Value {
	if !s.sendsTools() {
		return nil
	}
	declarations := make([]*value.Value, len(s.Tools))
	for i, tool := range s.Tools {
		declarations[i] = declare(tool)
	}
	return value.NewArray(declarations...)
}

// systemItems returns the list of items for a protocol that keeps its system text there.
func (s Setup) systemItems() *value.Value {
	if s.System == "" {
		return value.NewArray()
	}
	return value.NewArray(roleMessage("system", s.System))
}

func isChoiceMode(choice string) bool {
	return choice == "auto" || choice == "required" || choice == "none"
}
