package tiled

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

type jsonKind uint8

const (
	jsonNull jsonKind = iota
	jsonString
	jsonNumber
	jsonBool
	jsonArray
	jsonObject
	// jsonCells is the array of a layer's data, left as text without its brackets.
	jsonCells
)

// jsonValue is a JSON value that knows its line.
type jsonValue struct {
	kind jsonKind
	// key is the value's name in the object that holds it.
	key   string
	line  int
	text  string
	cells []byte
	items []*jsonValue
}

func (v *jsonValue) get(key string) *jsonValue {
	for _, item := range v.items {
		if item.key == key {
			return item
		}
	}
	return &jsonValue{}
}

type jsonParser struct {
	*json.Decoder
	data []byte
	// line is the line of the byte at the offset counted, so that lines are counted once.
	line, counted int
}

// parseJSON reads a file into a tree. It returns nil after reporting a fault.
func (r *reader) parseJSON(file string, data []byte) *jsonValue {
	p := jsonParser{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	p.UseNumber()
	root, err := p.value("", 0, false)
	if err == nil {
		return root
	}
	at := &element{file: file, line: p.lineAt(int(p.InputOffset()))}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		at.line = p.lineAt(len(bytes.TrimRight(data, " \t\r\n")))
		r.fail(at, "the file ends early")
		return nil
	}
	// The decoder's offset is not that of a syntax error. Parsing the whole text finds it.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		at.line = 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		err = syntax
	}
	r.fail(at, "bad JSON: %v", err)
	return nil
}

func (p *jsonParser) lineAt(offset int) int {
	if offset > p.counted {
		p.line += bytes.Count(p.data[p.counted:offset], []byte("\n"))
		p.counted = offset
	}
	return p.line
}

// value reads the next value. inProperty says that it lies within custom properties,
// where the key "data" has no special meaning.
func (p *jsonParser) value(key string, depth int, inProperty bool) (*jsonValue, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("values are nested more than %d deep", maxDepth)
	}
	// A layer's tiles stay text: a jsonValue for each would take far more memory.
	if key == "data" && !inProperty {
		if rest := bytes.TrimLeft(p.data[p.InputOffset():], ": \t\r\n"); bytes.HasPrefix(rest, []byte("[")) {
			return p.cells(len(p.data) - len(rest))
		}
	}
	token, err := p.Token()
	if err != nil {
		return nil, err
	}
	v := &jsonValue{key: key, line: p.lineAt(int(p.InputOffset()))}
	switch token := token.(type) {
	case string:
		v.kind = jsonString
		v.text = token
	case json.Number:
		v.kind = jsonNumber
		v.text = token.String()
	case bool:
		v.kind = jsonBool
		v.text = strconv.FormatBool(token)
	case json.Delim:
		v.kind = jsonArray
		if token == '{' {
			v.kind = jsonObject
		}
		err = p.items(v, depth, inProperty || key == "properties")
	}
	return v, err
}

func (p *jsonParser) items(v *jsonValue, depth int, inProperty bool) error {
	for p.More() {
		key := ""
		if v.kind == jsonObject {
			token, err := p.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		item, err := p.value(key, depth+1, inProperty)
		if err != nil {
			return err
		}
		v.items = append(v.items, item)
	}
	_, err := p.Token()
	return err
}

// skipped takes any value, and keeps nothing.
type skipped struct{}

func (skipped) UnmarshalJSON([]byte) error { return nil }

// cells passes over the array that opens at the offset start.
func (p *jsonParser) cells(start int) (*jsonValue, error) {
	v := &jsonValue{kind: jsonCells, key: "data", line: p.lineAt(start)}
	if err := p.Decode(new(skipped)); err != nil {
		return nil, err
	}
	v.cells = p.data[start+1 : p.InputOffset()-1]
	return v, nil
}
