package redact

import (
	"reflect"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// Conceal returns a model with every string, map key, error and JSON value concealed, at any depth of its
// exported fields. So a field that is added later is covered too. The model stays as it is, and the result
// shares the parts that hold no secret. A named string type is taken for an enumeration, and left.
func Conceal[Model any](e *Exit, model Model) Model {
	if e == nil {
		return model
	}
	return concealedCopy(e, model)
}

// concealedCopy stands apart, since taking the model's address moves it to the heap.
func concealedCopy[Model any](e *Exit, model Model) Model {
	c := copier{exit: e}
	if concealed, changed := c.copy(reflect.ValueOf(&model).Elem(), ""); changed {
		return concealed.Interface().(Model)
	}
	return model
}

// uncutFields hold what was said, whole. An ellipsis there is the speaker's, and cuts no secret short.
var uncutFields = []string{"Text", "Raw", "Prompt", "System"}

// bodyFields hold a provider's responses, where a stream may have cut a secret into fragments.
var bodyFields = []string{"Body", "Responses"}

var (
	stringType = reflect.TypeFor[string]()
	errorType  = reflect.TypeFor[error]()
	valueType  = reflect.TypeFor[value.Value]()
	fileType   = reflect.TypeFor[*source.File]()
)

// copier copies what holds a secret. Each method reports whether it had to.
type copier struct {
	exit *Exit
	// copies keeps what was shared shared. A pointer whose target holds no secret maps to the zero Value.
	copies map[any]reflect.Value
}

func (c *copier) copy(v reflect.Value, field string) (reflect.Value, bool) {
	switch v.Kind() {
	case reflect.String:
		return c.copyString(v, field)
	case reflect.Pointer:
		return c.copyPointer(v, field)
	case reflect.Interface:
		return c.copyInterface(v, field)
	case reflect.Struct:
		return c.copyStruct(v)
	case reflect.Slice, reflect.Array:
		return c.copyList(v, field)
	case reflect.Map:
		return c.copyMap(v)
	}
	return v, false
}

func (c *copier) copyString(v reflect.Value, field string) (reflect.Value, bool) {
	text := v.String()
	if text == "" || v.Type() != stringType {
		return v, false
	}
	var concealed string
	switch {
	case slices.Contains(uncutFields, field):
		concealed = c.exit.whole.structured(text)
	case slices.Contains(bodyFields, field):
		concealed = c.exit.whole.Body(text)
	default:
		concealed = c.exit.Text(text)
	}
	if concealed == text {
		return v, false
	}
	return reflect.ValueOf(concealed), true
}

func (c *copier) copyPointer(v reflect.Value, field string) (reflect.Value, bool) {
	switch {
	case v.IsNil():
		return v, false
	case v.Type() == fileType:
		return c.copyFile(v.Interface().(*source.File))
	case v.Type().Elem() == valueType:
		original := v.Interface().(*value.Value)
		concealed := c.exit.whole.Value(original)
		return reflect.ValueOf(concealed), concealed != original
	}
	key := v.Interface()
	if known, seen := c.copies[key]; seen {
		return known, known.IsValid()
	}
	if c.copies == nil {
		c.copies = map[any]reflect.Value{}
	}
	c.copies[key] = reflect.Value{}
	target, changed := c.copy(v.Elem(), field)
	if !changed {
		return v, false
	}
	c.copies[key] = clone(target).Addr()
	return c.copies[key], true
}

// copyFile leaves the text, which is never shown, and which places are counted in.
func (c *copier) copyFile(file *source.File) (reflect.Value, bool) {
	name := c.exit.Text(file.Name)
	if name == file.Name {
		return reflect.Value{}, false
	}
	renamed, _ := c.exit.files.LoadOrStore(file, &source.File{Name: name, Text: file.Text})
	return reflect.ValueOf(renamed), true
}

func (c *copier) copyInterface(v reflect.Value, field string) (reflect.Value, bool) {
	switch {
	case v.IsNil():
		return v, false
	case v.Type() == errorType:
		err := v.Interface().(error)
		concealed := c.exit.Error(err)
		return reflect.ValueOf(concealed), concealed.Error() != err.Error()
	}
	return c.copy(v.Elem(), field)
}

func (c *copier) copyStruct(v reflect.Value) (reflect.Value, bool) {
	if v.Type() == valueType {
		original := v.Interface().(value.Value)
		concealed := c.exit.whole.Value(&original)
		return reflect.ValueOf(*concealed), concealed != &original
	}
	result, copied := v, false
	for _, field := range exportedFields(v.Type()) {
		concealed, changed := c.copy(v.Field(field.Index[0]), field.Name)
		if !changed {
			continue
		}
		if !copied {
			result, copied = clone(v), true
		}
		result.Field(field.Index[0]).Set(concealed)
	}
	return result, copied
}

func (c *copier) copyList(v reflect.Value, field string) (reflect.Value, bool) {
	result, copied := v, false
	for i := range v.Len() {
		concealed, changed := c.copy(v.Index(i), field)
		if !changed {
			continue
		}
		if !copied {
			result, copied = clone(v), true
		}
		result.Index(i).Set(concealed)
	}
	return result, copied
}

func (c *copier) copyMap(v reflect.Value) (reflect.Value, bool) {
	if v.Len() == 0 {
		return v, false
	}
	forms := c.keyForms(v)
	result, copied := reflect.MakeMapWithSize(v.Type(), v.Len()), len(forms) > 0
	for key, entry := range v.Seq2() {
		if key.Type() == stringType {
			if form, concealed := forms[key.String()]; concealed {
				key = reflect.ValueOf(form)
			}
		} else if concealed, changed := c.copy(key, ""); changed {
			key, copied = concealed, true
		}
		if concealed, changed := c.copy(entry, ""); changed {
			entry, copied = concealed, true
		}
		result.SetMapIndex(key, entry)
	}
	return result, copied
}

// keyForms conceals the keys of a map from strings, so that no entry takes another's place.
func (c *copier) keyForms(v reflect.Value) map[string]string {
	if v.Type().Key() != stringType {
		return nil
	}
	var keys []string
	for key := range v.Seq() {
		keys = append(keys, key.String())
	}
	slices.Sort(keys)
	return c.exit.Distinct(keys)
}

// clone returns a shallow copy whose fields or elements can be set.
func clone(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Slice {
		return reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
	}
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	return fresh
}

var fieldsByType sync.Map

func exportedFields(t reflect.Type) []reflect.StructField {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]reflect.StructField)
	}
	var fields []reflect.StructField
	for field := range t.Fields() {
		if field.IsExported() {
			fields = append(fields, field)
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
