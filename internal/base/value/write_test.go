package value

import "testing"

func TestAWriterGivesWhatValuesWould(t *testing.T) {
	var w Writer
	w.Open('{')
	w.Text("ends in a bracket", "a\"[")
	w.TextUnlessEmpty("empty", "")
	w.Member("absent", nil)
	w.Key("items")
	w.Open('[')
	for range 2 {
		w.Open('{')
		w.Member("n", NewInt(1))
		w.Close('}')
	}
	w.Close(']')
	w.Member("last", NewArray())
	w.Close('}')
	item := NewObject("n", 1)
	if want := NewObject("ends in a bracket", "a\"[", "items", NewArray(item, item), "last", NewArray()).JSON(); string(w.Out) != want {
		t.Errorf("got %s, want %s", w.Out, want)
	}
}
