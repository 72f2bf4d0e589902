package value

// Writer writes one compact JSON text as it goes, for output that is too frequent to build as values first.
type Writer struct{ Out []byte }

// Open starts an object or an array with that bracket.
func (w *Writer) Open(bracket byte) {
	w.separate()
	w.Out = append(w.Out, bracket)
}

// Close ends it with that bracket.
func (w *Writer) Close(bracket byte) { w.Out = append(w.Out, bracket) }

// Key starts a member, whose value must follow. The key needs no escapes.
func (w *Writer) Key(key string) {
	w.separate()
	w.Out = append(w.Out, '"')
	w.Out = append(w.Out, key...)
	w.Out = append(w.Out, '"', ':')
}

// Text writes a member that is a string.
func (w *Writer) Text(key, text string) {
	w.Key(key)
	w.Out = appendQuoted(w.Out, text)
}

// TextUnlessEmpty is Text, but leaves out a member that would be "".
func (w *Writer) TextUnlessEmpty(key, text string) {
	if text != "" {
		w.Text(key, text)
	}
}

// Member writes a member, unless it is absent.
func (w *Writer) Member(key string, v *Value) {
	if v != nil {
		w.Key(key)
		w.Out = v.AppendJSON(w.Out)
	}
}

// separate puts a comma after a whole value.
func (w *Writer) separate() {
	if len(w.Out) == 0 {
		return
	}
	if last := w.Out[len(w.Out)-1]; last != '{' && last != '[' && last != ':' {
		w.Out = append(w.Out, ',')
	}
}
