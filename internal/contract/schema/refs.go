package schema

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// rootAddress names a document that has no $id. It is no place that anything could be read from.
const rootAddress = "mem://schema/root"

// recursiveAnchor stands for 2019-09's $recursiveAnchor, which is a dynamic anchor with no name.
const recursiveAnchor = ""

// resource is the document, or a part of it that has an $id.
type resource struct {
	address                 string
	root                    *value.Value
	anchors, dynamicAnchors map[string]*node
}

type reference struct {
	from   *node
	member *value.Value
}

// dynamicRef is a reference whose target depends on the way that led to it.
type dynamicRef struct {
	anchor string
	// candidates start with the target that holds if nothing on the way has the anchor.
	candidates []*node
}

func (c *compiler) addResource(root *value.Value, address string) *resource {
	r := &resource{address: address, root: root}
	if c.byAddress == nil {
		c.byAddress = map[string]*resource{}
	}
	// Generators repeat an $id when they write a shared type out twice.
	if first := c.byAddress[address]; first == nil {
		c.byAddress[address] = r
	} else if !value.Equal(first.root, root) {
		c.fail(root.Get("$id"), "$id %s names two different schemas; rename one", root.Get("$id").Brief())
	}
	c.resources = append(c.resources, r)
	return r
}

func (c *compiler) identify(n *node) {
	id := n.source.Get("$id")
	if id == nil || !c.expect(id, value.String, "a URI, as a string") {
		return
	}
	relative, anchor, _ := strings.Cut(id.Text, "#")
	if relative != "" {
		n.resource = c.addResource(n.source, c.resolveAddress(n.resource, id, relative))
		c.needsModern = !c.draft7 // draft 7 does not look for an $id under $defs
	}
	if anchor != "" && anchor[0] != '/' {
		c.name(&n.resource.anchors, anchor, n, id)
	}
}

func (c *compiler) addAnchor(n *node, member *value.Value) {
	if member.Key == "$recursiveAnchor" {
		if member.True() && n.source == n.resource.root {
			c.name(&n.resource.dynamicAnchors, recursiveAnchor, n, member)
		}
		return
	}
	if member.Str() == "" {
		c.fail(member, "%s is %s; use a name", member.Key, member.Brief())
	}
	c.name(&n.resource.anchors, member.Text, n, member)
	if member.Key == "$dynamicAnchor" {
		c.name(&n.resource.dynamicAnchors, member.Text, n, member)
	}
}

func (c *compiler) name(anchors *map[string]*node, anchor string, n *node, member *value.Value) {
	if *anchors == nil {
		*anchors = map[string]*node{}
	}
	if first := (*anchors)[anchor]; first != nil && !value.Equal(first.source, n.source) {
		c.fail(member, "the anchor %s names two different schemas; rename one", quoted(anchor))
	}
	(*anchors)[anchor] = n
}

func (c *compiler) resolveAddress(in *resource, member *value.Value, relative string) string {
	base, baseErr := url.Parse(in.address)
	target, err := url.Parse(relative)
	if baseErr != nil || err != nil {
		c.fail(member, "%s is %s, which is not a URI; percent-encode its special characters",
			member.Key, member.Brief())
		return relative
	}
	return base.ResolveReference(target).String()
}

// link gives each reference its target. A target outside the usual places is compiled now, and
// may bring more references.
func (c *compiler) link() {
	var targets []*node
	for i := 0; i < len(c.references) && c.err == nil; i++ {
		targets = append(targets, c.resolve(c.references[i]))
	}
	if c.err != nil {
		return
	}
	shared := map[*node]*dynamicRef{}
	for i, ref := range c.references {
		if ref.member.Key == "$ref" {
			ref.from.ref = targets[i]
		} else {
			ref.from.dynamicRef = c.dynamicRefTo(targets[i], ref.member, shared)
		}
	}
}

func (c *compiler) dynamicRefTo(target *node, member *value.Value, shared map[*node]*dynamicRef) *dynamicRef {
	_, anchor, _ := strings.Cut(member.Text, "#")
	kindMatches := (anchor == recursiveAnchor) == (member.Key == "$recursiveRef")
	if target.resource.dynamicAnchors[anchor] != target || !kindMatches {
		return &dynamicRef{candidates: []*node{target}}
	}
	if d := shared[target]; d != nil && d.anchor == anchor {
		return d
	}
	d := &dynamicRef{anchor, []*node{target}}
	for _, r := range c.resources {
		if other := r.dynamicAnchors[anchor]; other != nil && other != target {
			d.candidates = append(d.candidates, other)
			c.abstention = DynamicScope
		}
	}
	if len(d.candidates) > maxDynamicAnchors {
		c.fail(member, "%s %s has more than the limit of %d targets; use $ref",
			member.Key, member.Brief(), maxDynamicAnchors)
	}
	shared[target] = d
	return d
}

func (c *compiler) resolve(ref reference) *node {
	member, in := ref.member, ref.from.resource
	if !c.expect(member, value.String, `a reference such as "#/$defs/name"`) {
		return nil
	}
	relative, fragment, _ := strings.Cut(member.Text, "#")
	if relative != "" {
		in = c.byAddress[c.resolveAddress(in, member, relative)]
		if in == nil {
			c.fail(member, `%s is %s, which is outside this schema and is never fetched; `+
				`copy that schema under $defs and refer to "#/$defs/name"`, member.Key, member.Brief())
			return nil
		}
	}
	fragment = unescapeFragment(fragment)
	if fragment == "" || fragment[0] == '/' {
		return c.followPointer(in, fragment, member)
	}
	if in.anchors[fragment] == nil {
		c.fail(member, `%s is %s, but no schema has that $anchor; add it, or use a pointer such as "#/$defs/name"`,
			member.Key, member.Brief())
	}
	return in.anchors[fragment]
}

func (c *compiler) followPointer(in *resource, pointer string, member *value.Value) *node {
	at := in.root
	for _, token := range pointerTokens(pointer) {
		next := c.indexedKid(at, token)
		if next == nil {
			names := at.Keys()
			slices.Sort(names)
			c.fail(member, "%s is %s, but the schema has no %s there%s",
				member.Key, member.Brief(), quoted(token), suggest.HintOrList(token, names))
			return nil
		}
		at = next
		if c.nodes[at] != nil {
			in = c.nodes[at].resource
		}
	}
	if !isSchema(at) {
		c.fail(member, "%s is %s, which leads to %s; point it at a schema", member.Key, member.Brief(), at.Brief())
	}
	return c.compile(at, in, member.Key)
}

// indexedKid is kid, without a search through thousands of definitions for each reference.
func (c *compiler) indexedKid(container *value.Value, token string) *value.Value {
	const searchable = 64
	if len(container.Members()) <= searchable {
		return kid(container, token)
	}
	if c.indexes == nil {
		c.indexes = map[*value.Value]map[string]*value.Value{}
	}
	if c.indexes[container] == nil {
		index := make(map[string]*value.Value, len(container.Kids))
		for i := range container.Kids {
			index[container.Kids[i].Key] = &container.Kids[i]
		}
		c.indexes[container] = index
	}
	return c.indexes[container][token]
}

func kid(container *value.Value, token string) *value.Value {
	if !container.Is(value.Array) {
		return container.Get(token)
	}
	index, err := strconv.Atoi(token)
	if err != nil {
		return nil
	}
	return container.At(index)
}

// unescapeFragment leaves a stray % as it is: generators do not always encode names.
func unescapeFragment(fragment string) string {
	if plain, err := url.PathUnescape(fragment); err == nil {
		return plain
	}
	return fragment
}

func pointerTokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens
}
