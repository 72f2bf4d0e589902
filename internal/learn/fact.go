package learn

import "cmp"

// fact is something that one call showed. The census counts the conversations in which each stands.
type fact struct {
	kind factKind
	// field is an argument that holds identifiers, and key the member under which results show them.
	tool, field, key string
	about, is        string
}

func (f fact) compare(other fact) int {
	return cmp.Or(
		cmp.Compare(f.tool, other.tool),
		cmp.Compare(f.field, other.field),
		cmp.Compare(f.key, other.key),
		cmp.Compare(f.about, other.about),
		cmp.Compare(f.is, other.is),
	)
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
	// chosen: the object that the call names was one of several that had been seen.
	chosen
	// toldApart: its member about equals that of the last result of the tool in is, and another's does not.
	toldApart
	// amounted: the call has the number in is in the field.
	amounted
	// announced: prose right after the tool's success said that something "has been" the word in is.
	announced
	// changed, created and acknowledged are signs that the tool writes, and informed that it reads.
	changed
	created
	acknowledged
	informed
)
