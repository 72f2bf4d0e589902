package conversation

import "slices"

// Among returns the offered tool that a call is to, or nil if there is none or it could be several.
func (c *Call) Among(offered []Tool) *Tool {
	var namesake *Tool
	namesakes := 0
	for i := range offered {
		tool := &offered[i]
		switch {
		case tool.Name != c.Tool || tool.Withdrawn && !slices.Contains(tool.Past, c.ID):
		case tool.Namespace == c.Namespace:
			return tool
		case tool.Namespace == "" || c.Namespace == "":
			namesake = tool
			namesakes++
		}
	}
	// A log may have lost the namespace of a call, or those of the tools.
	isKnown := func(tool Tool) bool { return c.Namespace != "" && tool.Namespace == c.Namespace }
	if namesakes != 1 || slices.ContainsFunc(offered, isKnown) {
		return nil
	}
	return namesake
}

// Qualified returns a tool's name after its namespace, if it has one.
func Qualified(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}
