package literal

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strconv"

	"github.com/shoal/shoal/internal/luaname"
	"github.com/shoal/shoal/internal/schema"
)

// maxExact is the size beyond which a float64 skips whole numbers.
const maxExact = 1 << 53

// From returns a Go value as one of a table, or nil for a nil pointer. A struct is laid
// over old, so the keys that it has no field for are kept.
func From(v reflect.Value, old any) (any, error) { return from(v, old, 1) }

func from(v reflect.Value, old any, depth int) (any, error) {
	switch kind := v.Kind(); {
	case depth > maxDepth:
		return nil, errors.New("it holds itself, or is nested too deeply")
	case !v.IsValid():
		return nil, nil
	case kind == reflect.Pointer || kind == reflect.Interface:
		return from(v.Elem(), old, depth+1)
	case kind == reflect.Bool:
		return v.Bool(), nil
	case kind == reflect.String:
		return v.String(), nil
	case v.CanFloat(): // by way of text, so that a float32's 0.1 is 0.1
		return strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
	case v.CanInt() && v.Int() >= -maxExact && v.Int() <= maxExact:
		return float64(v.Int()), nil
	case v.CanUint() && v.Uint() <= maxExact:
		return float64(v.Uint()), nil
	case v.CanInt() || v.CanUint():
		return nil, fmt.Errorf("%v is too large to be kept exactly: use a string", v)
	}
	return tableFrom(v, old, depth)
}

func tableFrom(v reflect.Value, old any, depth int) (Table, error) {
	table := Table{}
	before, _ := old.(Table)
	var fault error
	put := func(key any, v reflect.Value) {
		if fault != nil {
			return
		}
		value, err := from(v, before[key], depth+1)
		fault = within(key, err)
		table[key] = value
	}
	switch v.Kind() {
	case reflect.Struct:
		maps.Copy(table, before)
		fields := fieldsOf(v)
		if len(fields) == 0 && v.NumField() > 0 {
			return nil, fmt.Errorf("a %v has no exported field to keep", v.Type())
		}
		for _, f := range fields {
			put(f.key, f.value)
		}
	case reflect.Slice, reflect.Array:
		before = nil // its items may have changed places
		for i := range v.Len() {
			put(float64(i+1), v.Index(i))
		}
	case reflect.Map:
		for k, item := range v.Seq2() {
			key, err := from(k, nil, depth+1)
			if _, nested := key.(Table); nested || key == nil || key != key || err != nil {
				return nil, fmt.Errorf("%v cannot be a key", k)
			}
			put(key, item)
		}
	default:
		return nil, fmt.Errorf("a %v cannot be kept", v.Type())
	}
	maps.DeleteFunc(table, func(_, value any) bool { return value == nil })
	return table, fault
}

type field struct {
	key   string
	value reflect.Value
}

// fieldsOf returns a struct's exported fields, with those of the structs that it embeds.
func fieldsOf(v reflect.Value) (fields []field) {
	for f, value := range v.Fields() {
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(value)...)
		case f.IsExported():
			fields = append(fields, field{luaname.Of(f.Name), value})
		}
	}
	return fields
}

// Into sets dst to a value of a table. It sets all that fits, and reports what does not.
func Into(dst reflect.Value, value any) error {
	table, nested := value.(Table)
	number, numeric := value.(float64)
	given := reflect.ValueOf(value)
	switch kind := dst.Kind(); {
	case value == nil:
	case kind == reflect.Pointer:
		if dst.IsNil() {
			dst.Set(reflect.New(dst.Type().Elem()))
		}
		return Into(dst.Elem(), value)
	case kind == reflect.Interface && dst.NumMethod() == 0:
		dst.Set(reflect.ValueOf(plain(value)))
	case nested:
		return tableInto(dst, table)
	case numeric && dst.CanFloat():
		dst.SetFloat(number)
	case numeric && (dst.CanInt() || dst.CanUint()) && number == float64(int64(number)) && schema.SetNumber(dst, number):
	case !numeric && kind == given.Kind():
		dst.Set(given.Convert(dst.Type()))
	default:
		return fmt.Errorf("%#v does not fit a %v", value, dst.Type())
	}
	return nil
}

func tableInto(dst reflect.Value, table Table) error {
	var faults []error
	take := func(dst reflect.Value, key any) { faults = append(faults, within(key, Into(dst, table[key]))) }
	switch dst.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(dst) {
			take(f.value, f.key)
		}
	case reflect.Slice, reflect.Array:
		if dst.Kind() == reflect.Slice {
			dst.Set(reflect.MakeSlice(dst.Type(), len(table), len(table)))
		}
		for i := range dst.Len() {
			take(dst.Index(i), float64(i+1))
		}
	case reflect.Map:
		dst.Set(reflect.MakeMap(dst.Type()))
		for k := range table {
			key := reflect.New(dst.Type().Key()).Elem()
			if err := Into(key, k); err != nil {
				faults = append(faults, within("a key", err))
				continue
			}
			item := reflect.New(dst.Type().Elem()).Elem()
			take(item, k)
			dst.SetMapIndex(key, item)
		}
	default:
		return fmt.Errorf("a table does not fit a %v", dst.Type())
	}
	return errors.Join(faults...)
}

// plain returns a copy of a value in which each table is a map[any]any.
func plain(value any) any {
	table, nested := value.(Table)
	if !nested {
		return value
	}
	out := map[any]any{}
	for key, item := range table {
		out[key] = plain(item)
	}
	return out
}

func within(key any, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %w", key, err)
}
