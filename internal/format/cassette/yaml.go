package cassette

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// parseYAML reads YAML that a recorder wrote. Unlike a file that a person typed, it has binary
// scalars, follows YAML 1.1 on numbers, and may hold a model's mistakes, which must get through.
func parseYAML(file *source.File) (*value.Value, error) {
	if err := file.CheckYAMLSize("split the cassette, or record it as JSON"); err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(file.Text), &document); err != nil {
		_, err = file.YAML() // which places the same fault and words it
		return nil, err
	}
	c := converter{file: file}
	root := c.convert(&document, deepest, false)
	return &root, c.err
}

// deepest leaves room for a cassette around arguments that are themselves too deep.
const deepest = 4 * limits.Depth

type converter struct {
	file    *source.File
	aliased int
	err     error
}

func (c *converter) offset(node *yaml.Node) int {
	return c.file.LineStart(node.Line) + node.Column - 1
}

func (c *converter) convert(node *yaml.Node, depth int, inAlias bool) value.Value {
	if inAlias {
		c.aliased += 1 + len(node.Value)/64 // a long scalar is copied wherever it is written out
	}
	v := value.Value{Offset: int32(c.offset(node))}
	switch {
	case c.err != nil:
	case c.aliased > limits.AliasValues:
		c.err = c.file.Errorf(
			c.offset(node),
			"aliases expand to more than the limit of %d values; record the cassette again",
			limits.AliasValues,
		)
	case depth == 0:
		c.err = c.file.Errorf(
			c.offset(node),
			"nesting is deeper than the limit of %d levels, or an alias refers to itself; remove this interaction",
			deepest,
		)
	case node.Kind == yaml.DocumentNode:
		return c.convert(node.Content[0], depth, inAlias)
	case node.Kind == yaml.AliasNode:
		return c.convert(node.Alias, depth-1, true)
	case node.Kind == yaml.SequenceNode:
		v.Kind = value.Array
		for _, item := range node.Content {
			v.Kids = append(v.Kids, c.convert(item, depth-1, inAlias))
		}
	case node.Kind == yaml.MappingNode:
		v.Kind = value.Object
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := c.convert(node.Content[i], depth-1, inAlias)
			member := c.convert(node.Content[i+1], depth-1, inAlias)
			member.Key, member.Offset = key.Text, key.Offset
			v.Kids = append(v.Kids, member)
		}
	case node.Tag == "!!binary" || node.Tag == "!binary":
		raw, err := decodeBase64(node.Value)
		v.Kind, v.Text = value.String, string(raw)
		if err != nil {
			c.err = c.file.Errorf(c.offset(node), "this binary value is not valid base64; record the cassette again")
		}
	default:
		v.Kind, v.Text = scalar(node)
	}
	return v
}

func scalar(node *yaml.Node) (value.Kind, string) {
	text := node.Value
	isPlain := node.Style == 0
	switch {
	case node.Tag == "!!null":
		return value.Null, ""
	case node.Tag == "!!bool":
		return value.Bool, strconv.FormatBool(strings.EqualFold(text, "true"))
	case !isPlain && node.Tag != "!!int" && node.Tag != "!!float" || !source.IsNumber(text):
		return value.String, text
	}
	// In YAML 1.1 an exponent needs a point and a sign, so Python leaves the string 12e3 unquoted.
	mantissa, exponent, found := strings.Cut(strings.ToLower(text), "e")
	if found && isPlain &&
		(!strings.Contains(mantissa, ".") || !strings.ContainsAny(exponent, "+-")) {
		return value.String, text
	}
	return value.Number, text
}
