package bind

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// This file is what dumps and the inspector see of a table. A path names an entry by the Go fields that
// lead to it in a [Data], as in "Fields.0.Value.Number". Recordings hold paths in that form.

// Plain returns the table in the forms of JSON, for dumps: a slice if it has only a list, and
// else a map. A key that is not a string is in square brackets.
func (t Data) Plain() any {
	if len(t.Fields) == 0 && len(t.List) > 0 {
		list := make([]any, len(t.List))
		for i, v := range t.List {
			list[i] = v.plain()
		}
		return list
	}
	entries := map[string]any{}
	t.each(func(key Value, v *Value, _ string) {
		name := key.name()
		if key.Kind != Text {
			name = "[" + name + "]"
		}
		entries[name] = v.plain()
	})
	return entries
}

func (v Value) plain() any {
	if v.Kind == Nil {
		return nil
	}
	return v.shown()
}

// name returns a key as text.
func (v Value) name() string {
	if v.Kind == Number {
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	}
	return fmt.Sprint(v.shown())
}

// Entries visits each key as text, with its path and its value: a *Data, an entity, a float64,
// a bool or a string.
func (t *Data) Entries(visit func(name, path string, value any)) {
	t.each(func(key Value, v *Value, path string) { visit(key.name(), path, v.shown()) })
}

func (t *Data) each(visit func(key Value, v *Value, path string)) {
	for i := range t.List {
		if v := &t.List[i]; v.Kind != Nil {
			visit(Value{Kind: Number, Number: float64(i + 1)}, v, "List."+strconv.Itoa(i)+v.member())
		}
	}
	for i := range t.Fields {
		e := &t.Fields[i]
		visit(e.Key, &e.Value, "Fields."+strconv.Itoa(i)+".Value"+e.Value.member())
	}
}

// member returns the end of a value's path.
func (v Value) member() string {
	switch v.Kind {
	case Number, Boolean:
		return ".Number"
	case Nested:
		return ".Table"
	}
	return ".Text"
}

func (v Value) shown() any {
	switch v.Kind {
	case Number:
		return v.Number
	case Boolean:
		return v.Number != 0
	case EntityRef:
		return v.Entity
	case Nested:
		return cmp.Or(v.Table, new(Data))
	}
	return v.Text
}

// find returns the value at a path, or nil, and appends the keys that lead to it.
func (t *Data) find(keys []Value, path string) (found *Value, _ []Value) {
	t.each(func(key Value, v *Value, at string) {
		if at == path {
			found = v
			keys = append(keys, key)
		} else if rest, ok := strings.CutPrefix(path, at+"."); ok && v.Table != nil {
			found, keys = v.Table.find(append(keys, key), rest)
		}
	})
	return found, keys
}

var errNotEditable = errors.New("the table has no number, string or boolean there")

// Edit sets the number, string or boolean at a path. It passes parse a pointer to a float64,
// a string or a bool to fill. Call it in a tick, while no script runs.
func (t *Table) Edit(path string, parse func(dst any) error) error {
	v, keys := t.export(true).find(nil, path)
	if v == nil || t.slot < 0 {
		return errNotEditable
	}
	if err := v.edit(parse); err != nil {
		return err
	}
	if t.isPlain() || t.codec == nil {
		return nil // v is the table's own
	}
	c := t.codec
	c.VM.SetBudget(editBudget)
	var refused error
	err := c.VM.Protect(func() { refused = c.replace(c.slotValue(t.slot), keys, *v) })
	return cmp.Or(err, refused)
}

// editBudget is ample for one store. What the last script left of its own may not be.
const editBudget = 1 << 24

func (v *Value) edit(parse func(dst any) error) error {
	switch v.Kind {
	case Number:
		return parse(&v.Number)
	case Text:
		return parse(&v.Text)
	case Boolean:
		on := v.Number != 0
		err := parse(&on)
		v.Number = 0
		if on {
			v.Number = 1
		}
		return err
	}
	return errNotEditable
}

// replace stores a value at the end of some keys, if one of its type is there. The label of
// a function and the fields of a view are not.
func (c *Codec) replace(table vm.Value, keys []Value, value Value) error {
	if !table.IsTable() {
		return errNotEditable
	}
	key := c.showScalar(keys[0])
	old := c.VM.Get(table, key)
	if len(keys) > 1 {
		return c.replace(old, keys[1:], value)
	}
	v := c.showScalar(value)
	if v.Type() != old.Type() {
		return errNotEditable
	}
	c.VM.Set(table, key, v)
	return nil
}
