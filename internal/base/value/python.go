package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/limits"
)

// ParsePython reads what Python's str() makes of a dict, list, tuple, dataclass or pydantic model.
// Any other text gives nil. Numbers stay exact, and keys become strings.
func ParsePython(text string) *Value {
	p := &python{rest: strings.TrimSpace(text)}
	var v *Value
	if name := p.name(); name != "" && strings.HasPrefix(p.rest[len(name):], "=") {
		v = p.items("")
	} else if strings.IndexAny(p.rest[len(name):], "{[(") == 0 {
		v = p.value()
	}
	if p.rest != "" || !v.Is(Object) && !v.Is(Array) {
		return nil
	}
	return v
}

// python is a reader whose methods give nil where the text is not what they read.
type python struct {
	rest          string
	depth, values int
}

var pythonNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?`)
})

func (p *python) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return found
}

// name returns the dotted name that comes next, without taking it.
func (p *python) name() string {
	p.take("")
	for i := range len(p.rest) {
		if c := p.rest[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c != '.' && (c < '0' || c > '9')) {
			return p.rest[:i]
		}
	}
	return p.rest
}

func (p *python) value() *Value {
	defer func() { p.depth-- }()
	p.depth++
	p.values++
	if p.depth > limits.Depth || p.values > limits.Values {
		return nil
	}
	name, start := p.name(), p.rest
	p.rest = p.rest[len(name):]
	switch {
	case name == "True" || name == "False":
		return NewBool(name == "True")
	case name == "None" || name == "nan" || name == "inf" || name == "" && p.take("-inf"):
		return NewNull()
	case (name == "" || name == "b" || name == "u") && strings.IndexAny(p.rest[:min(1, len(p.rest))], `'"`) == 0:
		return p.quoted()
	case name != "" && p.take("("):
		return p.constructed(name, start)
	case name != "":
		return nil
	case p.take("{"):
		return p.items("}")
	case p.take("["):
		return p.items("]")
	case p.take("("):
		return p.items(")")
	case p.take("<"):
		return p.angled(start)
	}
	number := pythonNumber().FindString(p.rest[:min(len(p.rest), limits.NumberLength+1)])
	p.rest = p.rest[len(number):]
	if number == "" || CheckNumber(number, 0) != nil {
		return nil
	}
	return NewNumber(number)
}

// items reads up to a closing bracket. They are an object if each is `key: value` or `name=value`.
func (p *python) items(closing string) *Value {
	all, named := &Value{Kind: Array}, 0
	for closing == "" && p.rest != "" || closing != "" && !p.take(closing) {
		if len(all.Kids) > 0 && !p.take(",") && closing != "" {
			return nil
		} else if len(all.Kids) > 0 && closing != "" && p.take(closing) {
			break
		}
		var key, item *Value
		if name := p.name(); name != "" && p.take(name+"=") {
			key, item = NewString(name), p.value()
		} else {
			item = p.value()
			if item != nil && closing == "}" && p.take(":") {
				key, item = item, p.value()
			}
		}
		if item == nil {
			return nil
		}
		if key != nil {
			item.Key, named = key.Text, named+1
		}
		all.Kids = append(all.Kids, *item)
	}
	if named == len(all.Kids) && (named > 0 || closing == "}") {
		all.Kind = Object
	}
	return all
}

// constructed reads the arguments of Order(id=1), Decimal('1.5') or UUID('…'). Others, such as a date, stay text.
func (p *python) constructed(name, start string) *Value {
	switch arguments := p.items(")"); {
	case arguments == nil || arguments.Is(Object):
		return arguments
	case len(arguments.Kids) != 1:
		return NewString(start[:len(start)-len(p.rest)])
	case name == "Decimal":
		if number, _ := Parse(arguments.Kids[0].Text); number.Is(Number) {
			return number
		}
		fallthrough
	default:
		return &arguments.Kids[0]
	}
}

// angled reads <Status.PAID: 'paid'> as its value, and any other <…> as text.
func (p *python) angled(start string) *Value {
	if p.take(p.name() + ":") {
		if v := p.value(); p.take(">") {
			return v
		}
		return nil
	}
	var closed bool
	_, p.rest, closed = strings.Cut(p.rest, ">")
	if !closed {
		return nil
	}
	return NewString(start[:len(start)-len(p.rest)])
}

func (p *python) quoted() *Value {
	var text strings.Builder
	quote := p.rest[0]
	for p.rest = p.rest[1:]; p.rest != "" && p.rest[0] != quote; {
		char, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil { // an escape that repr() does not write stands for itself
			char, rest = '\\', p.rest[1:]
		}
		text.WriteRune(char)
		p.rest = rest
	}
	if !p.take(string(quote)) {
		return nil
	}
	return NewString(text.String())
}
