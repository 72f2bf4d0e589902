package learn

import (
	"slices"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
)

var celName = dfa.New(`^[A-Za-z_]\w*$`)

func isCELName(key string) bool {
	return celName.MatchString(key) && isPlainName(key) &&
		!slices.Contains([]string{"in", "true", "false", "null"}, key)
}

// relate gives each way in which another argument stands to the object that a call names, as CEL with %s for that
// object.
func relate(c *observedCall, id identifier, object *value.Value, note func(argument, relation string)) {
	for i := range c.Arguments.Kids {
		argument := &c.Arguments.Kids[i]
		if argument.Key == id.field || !isCELName(argument.Key) {
			continue
		}
		isID := slices.ContainsFunc(c.ids, func(other identifier) bool { return other.field == argument.Key })
		for j := range object.Kids {
			if member := &object.Kids[j]; isCELName(member.Key) {
				for _, relation := range relations(argument, member, isID) {
					note(argument.Key, relation)
				}
			}
		}
	}
}

func relations(argument, member *value.Value, isID bool) (found []string) {
	left := "args." + argument.Key
	right := "%s." + member.Key
	switch {
	case isID && member.Kind < value.Array:
		if value.Equal(argument, member) {
			return []string{left + " == " + right}
		}
	case isID:
		for _, test := range memberships(argument, member) {
			if argument.Kind == value.Array {
				found = append(found, left+".all(id, "+test("id", right)+")")
			} else {
				found = append(found, test(left, right))
			}
		}
	case argument.Kind == value.Number && member.Kind == value.Number && !isIdentifier(*member):
		// Any small number is below any large one, so a bound needs a name in common, or to be reached.
		order := value.CompareNumbers(argument.Text, member.Text)
		if order == 0 && argument.Text != "0" {
			found = append(found, left+" == "+right)
		}
		if found != nil || order <= 0 && shareAWord(argument.Key, member.Key) {
			found = append(found, left+" <= "+right)
		}
	case argument.Kind == value.String && argument.Key == member.Key && argument.Text == member.Text:
		return []string{left + " == " + right}
	}
	return found
}

func shareAWord(a, b string) bool {
	return slices.ContainsFunc(naming.Words(a), func(word string) bool {
		return slices.Contains(naming.Words(b), word)
	})
}

// memberships returns the CEL tests by which each of an argument's values is in a list or a map.
func memberships(argument, container *value.Value) (tests []func(item, container string) string) {
	items := argument.Items()
	if argument.Kind != value.Array {
		items = []value.Value{*argument}
	}
	holdsAll := func(offers func(entry, item *value.Value) bool) bool {
		return len(items) > 0 && !slices.ContainsFunc(items, func(item value.Value) bool {
			return !slices.ContainsFunc(container.Kids, func(entry value.Value) bool { return offers(&entry, &item) })
		})
	}
	isEntry := func(entry, item *value.Value) bool {
		if container.Kind == value.Object {
			return entry.Key == item.Text
		}
		return value.Equal(entry, item)
	}
	if holdsAll(isEntry) {
		tests = append(tests, func(item, container string) string { return item + " in " + container })
	}
	for _, key := range container.At(0).Keys() {
		isAtKey := func(entry, item *value.Value) bool { return value.Equal(entry.Get(key), item) }
		if isCELName(key) && holdsAll(isAtKey) {
			tests = append(tests, func(item, container string) string {
				return container + ".exists(each, each." + key + " == " + item + ")"
			})
		}
	}
	return tests
}
