// Package datafile reads a game's own JSON and CSV files into Lua's tables.
//
// Each reader takes text as [asset.ReadText] gives it, and reports a fault as an
// [*asset.Error]. It may raise an error in the machine, if the heap is full.
package datafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// maxDepth is how deep JSON may nest.
const maxDepth = 200

// JSON returns the value of a file. Objects keep the order of their keys, and null is nil.
func JSON(l *vm.VM, name string, text []byte) (vm.Value, error) {
	// A syntax error of the whole text has a better place than one of a token.
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return vm.Nil, asset.Errorf(name, tidy.LineAt(text, fault.Offset-1), "this is not JSON: %v%s", fault, jsonHint(text[:fault.Offset]))
	}
	r := jsonReader{l, name, text, json.NewDecoder(bytes.NewReader(text))}
	r.tokens.UseNumber()
	return r.value(0)
}

// jsonHint names the habit from other languages, if any, that the text ends in.
func jsonHint(text []byte) string {
	text = bytes.TrimSpace(text)
	switch before := bytes.TrimSpace(bytes.TrimRight(text, "]}")); {
	case bytes.HasSuffix(text, []byte("/")) || bytes.HasSuffix(text, []byte("#")):
		return " (it has no comments)"
	case len(before) < len(text) && bytes.HasSuffix(before, []byte(",")):
		return " (the last item takes no comma)"
	}
	return ""
}

type jsonReader struct {
	l      *vm.VM
	name   string
	text   []byte
	tokens *json.Decoder
}

func (r *jsonReader) fault(format string, args ...any) error {
	return asset.Errorf(r.name, tidy.LineAt(r.text, r.tokens.InputOffset()), format, args...)
}

func (r *jsonReader) value(depth int) (vm.Value, error) {
	token, err := r.tokens.Token()
	if err != nil {
		return vm.Nil, r.fault("%w", err)
	}
	switch token := token.(type) {
	case bool:
		return vm.Bool(token), nil
	case string:
		return r.l.String(token), nil
	case json.Number:
		x, ok := exactNumber(token.String())
		if !ok {
			return vm.Nil, r.fault("%.40s has more digits than a number can keep: put it in quotes", token)
		}
		return vm.Number(x), nil
	case json.Delim:
		if depth >= maxDepth {
			return vm.Nil, r.fault("it nests more than %d deep", maxDepth)
		}
		return r.table(token == '{', depth+1)
	}
	return vm.Nil, nil
}

// table reads the rest of an object or an array.
func (r *jsonReader) table(keyed bool, depth int) (vm.Value, error) {
	table := r.l.NewTable(0)
	for i := 1; r.tokens.More(); i++ {
		key := vm.Int(i)
		var err error
		if keyed {
			key, err = r.key(table)
		}
		if err != nil {
			return vm.Nil, err
		}
		v, err := r.value(depth)
		if err != nil {
			return vm.Nil, err
		}
		r.l.Set(table, key, v)
	}
	_, err := r.tokens.Token() // the closing bracket
	return table, err
}

func (r *jsonReader) key(object vm.Value) (vm.Value, error) {
	key, err := r.value(0)
	if err == nil && r.l.Get(object, key) != vm.Nil {
		err = r.fault("the key %.40q comes twice", r.l.Text(key))
	}
	return key, err
}

// exactNumber parses a decimal number. It reports false for one that is too large, and for
// a whole one that would be rounded, as an id might.
func exactNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err == nil && math.Abs(x) >= 1<<53 && !strings.ContainsAny(text, ".eE") {
		return x, strconv.FormatFloat(x, 'f', 0, 64) == text
	}
	return x, err == nil
}
