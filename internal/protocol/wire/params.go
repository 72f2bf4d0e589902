package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Layout says where one protocol's requests keep their parameters. Places are dotted paths.
type Layout struct {
	// Places has the place of each portable setting that the protocol knows.
	Places map[string]string
	// Synonyms are other keys for portable settings. Such a key is sent as it is spelt.
	Synonyms map[string]string
	// Container holds the parameters that are not in TopLevel. Without one, all are at the top.
	Container string
	TopLevel  []string
	// ToolChoice translates auto, required, none or a tool's name.
	ToolChoice func(choice string) *value.Value
}

var portableSettings = []string{"temperature", "top_p", "max_tokens", "seed", "tool_choice"}

// Apply puts the settings into a request, and then the user's overrides.
func (l Layout) Apply(request *value.Value, s Setup) *value.Value {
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

func (l Layout) override(request *value.Value, key string, setting *value.Value) *value.Value {
	switch {
	case slices.Contains(portableSettings, key):
		if l.Places[key] == "" {
			return request
		}
		if key == "tool_choice" && setting.Is(value.String) {
			setting = l.ToolChoice(setting.Text)
		}
		key = l.Places[key]
	case l.Synonyms[key] != "":
		request = SetPath(request, l.Places[l.Synonyms[key]], nil)
	case key == l.Container && setting.Is(value.Object):
		for _, param := range setting.Members() {
			request = SetPath(request, key+"."+param.Key, &param)
		}
		return request
	case l.Container != "" && key != l.Container && !strings.Contains(key, ".") && !slices.Contains(l.TopLevel, key):
		key = l.Container + "." + key
	}
	return SetPath(request, strings.TrimPrefix(key, "."), setting)
}

// SetPath returns the object with a setting at a dotted path. Null removes what is there, and
// with it any object that this leaves empty.
func SetPath(object *value.Value, path string, setting *value.Value) *value.Value {
	key, rest, deeper := strings.Cut(path, ".")
	switch {
	case !deeper && setting.Given():
		return object.With(key, setting)
	case !deeper:
		return object.Without(key)
	case !setting.Given() && !object.Get(key).Is(value.Object):
		return object
	}
	if inner := SetPath(object.Get(key), rest, setting); len(inner.Kids) > 0 {
		return object.With(key, inner)
	}
	return object.Without(key)
}

func (s Setup) sendsTools() bool { return len(s.Tools) > 0 && !s.Style.InText() }

// ToolList returns the declarations of the tools, or nil if none are sent.
func (s Setup) ToolList(declare func(conversation.Tool) *value.Value) *value.Value {
	if !s.sendsTools() {
		return nil
	}
	declarations := make([]*value.Value, len(s.Tools))
	for i, tool := range s.Tools {
		declarations[i] = declare(tool)
	}
	return value.NewArray(declarations...)
}

// SystemItems returns the list of items for a protocol that keeps its system text there.
func (s Setup) SystemItems() *value.Value {
	if s.System == "" {
		return value.NewArray()
	}
	return value.NewArray(RoleMessage("system", s.System))
}

// IsChoiceMode reports whether a tool_choice is other than the name of a tool.
func IsChoiceMode(choice string) bool {
	return choice == "auto" || choice == "required" || choice == "none"
}
