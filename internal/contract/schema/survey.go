package schema

import "cmp"

// survey follows what applies to one and the same value. It refuses a loop or an explosion there,
// since no value could get past them, and works out which types could pass.
func (c *compiler) survey(n *node, depth int) {
	if n.fanOut > 0 {
		return
	}
	if depth > maxNesting {
		c.fail(n.source, "references lead on through more than the limit of %d subschemas; "+
			"shorten the chain", maxNesting)
		return
	}
	n.fanOut, n.inPlace = -1, n.describing()
	for _, test := range [...]*node{n.not, n.when} {
		if test != nil {
			n.inPlace = append(n.inPlace, test)
		}
	}
	total := 1
	for _, sub := range n.inPlace {
		if sub.fanOut < 0 {
			culprit := cmp.Or(n.source.Get("$ref"), n.source.Get("$dynamicRef"), n.source)
			c.fail(culprit, "references lead back here without entering a property or an item, "+
				"so a check would never end; break the loop")
		} else {
			c.survey(sub, depth+1)
		}
		if c.err != nil {
			return
		}
		total += sub.fanOut
	}
	if total > maxFanOut {
		c.fail(n.source, "references multiply here, so that one value meets more than the limit of %d subschemas; "+
			"refer to each part once", maxFanOut)
	}
	n.fanOut, n.possible = total, possibleTypes(n)
}

func possibleTypes(n *node) typeSet {
	types := n.types
	for _, c := range [...]*choices{n.constant, n.enum} {
		if c != nil {
			types &= c.types
		}
	}
	if n.ref != nil {
		types &= n.ref.possible
	}
	if n.dynamicRef != nil {
		types &= possibleInAny(n.dynamicRef.candidates)
	}
	for _, sub := range n.allOf {
		types &= sub.possible
	}
	return types & possibleInAny(n.anyOf) & possibleInAny(n.oneOf)
}

func possibleInAny(branches []*node) typeSet {
	if len(branches) == 0 {
		return anyType
	}
	var types typeSet
	for _, branch := range branches {
		types |= branch.possible
	}
	return types
}
