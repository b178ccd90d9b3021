package aseprite

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
)

// document is the text of a sheet.
type document struct {
	name string
	text []byte
}

func newDocument(name string, data []byte) document {
	return document{name, tidy.WithoutZeroFractions(tidy.Text(data))}
}

// value is a JSON value and its place. Package json would lose both the place
// and the order of an object's members, which is the order of frames.
type value struct {
	key    string // within an object
	raw    json.RawMessage
	offset int64
}

func (d document) errorf(v value, format string, args ...any) error {
	return asset.Errorf(d.name, tidy.LineAt(d.text, v.offset), format, args...)
}

// root checks the syntax of the whole document and returns it as a value.
func (d document) root() (value, error) {
	root := value{raw: d.text}
	err := json.Unmarshal(d.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := value{offset: syntax.Offset - 1}
		// Only a Decoder tells text that ends early from other bad syntax.
		streamErr := json.NewDecoder(bytes.NewReader(d.text)).Decode(new(json.RawMessage))
		if errors.Is(streamErr, io.ErrUnexpectedEOF) {
			return root, d.errorf(at, "the sheet is cut short")
		}
		return root, d.errorf(at, "bad JSON: %w", err)
	}
	return root, err
}

// children returns the members of an object or the items of an array, in order.
func (v value) children() []value {
	dec := json.NewDecoder(bytes.NewReader(v.raw))
	open, _ := dec.Token()
	if _, ok := open.(json.Delim); !ok {
		return nil
	}
	var children []value
	for dec.More() {
		var child value
		if open == json.Delim('{') {
			key, _ := dec.Token()
			child.key, _ = key.(string)
		}
		if dec.Decode(&child.raw) != nil {
			break // root has checked the syntax
		}
		child.offset = v.offset + dec.InputOffset() - int64(len(child.raw))
		children = append(children, child)
	}
	return children
}

// member returns a member of an object, or an empty value at the object's place.
func (v value) member(key string) value {
	for _, child := range v.children() {
		if child.key == key {
			return child
		}
	}
	return value{offset: v.offset}
}

// decode fills the struct that into points to. An empty value leaves it alone.
func decode[T any](d document, v value, into *T) error {
	if v.raw == nil {
		return nil
	}
	err := json.Unmarshal(v.raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := map[reflect.Kind]string{
			reflect.Int32: "a whole number", reflect.Float64: "a number", reflect.String: "a string",
			reflect.Bool: "true or false", reflect.Slice: "an array", reflect.Struct: "an object",
		}[wrong.Type.Kind()]
		field := "this"
		if wrong.Field != "" {
			field = `"` + wrong.Field + `"`
		}
		return d.errorf(value{offset: v.offset + wrong.Offset - 1}, "%s must be %s, not %s", field, want, wrong.Value)
	}
	if err != nil {
		return d.errorf(v, "%w", err)
	}
	return nil
}
