package schema

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// The two words that the tag default may hold in place of a value.
const (
	markTag    = "filled"
	derivedTag = "derived"
)

// DefaultText returns the field's default as its tag spells it, or "" if that is no plain value.
func (f Field) DefaultText() string {
	if f.Type.Kind != String && (f.Default == markTag || f.Default == derivedTag) {
		return ""
	}
	return f.Default
}

// readDefaults reads the tags of a draft and of the structs in it. It panics if one is
// malformed.
func (d draftSet) readDefaults(t *Type) {
	if t.Kind != Struct || t.defaults != nil || d[t.Go] == nil {
		return
	}
	found := &defaults{derives: reflect.PointerTo(t.Go).Implements(reflect.TypeFor[deriver]())}
	for i, f := range t.Fields {
		d.readDefaults(f.Type)
		switch {
		case f.Default != "":
			found.tagged = append(found.tagged, f)
			if f.Default == markTag && f.Type.Kind == Bool {
				found.mark = &t.Fields[i]
			}
		case f.Type.HasDefaults():
			found.nested = append(found.nested, f)
		}
	}
	if found.tagged == nil && found.nested == nil {
		return
	}

	blank := reflect.New(t.Go)
	for _, f := range found.nested {
		f.In(blank.Elem()).Set(f.Type.Blank())
	}
	for _, f := range found.tagged {
		if err := f.parseDefault(f.In(blank.Elem()), found.derives); err != nil {
			panic(fmt.Sprintf("ecs: %s.%s cannot have the default %q: %v", t.Name(), f.GoName, f.Default, err))
		}
	}
	found.blank = blank.UnsafePointer()
	t.defaults = found
}

func (f Field) parseDefault(dst reflect.Value, derives bool) error {
	scalars := f.Type.appendScalars(nil, dst)
	texts := strings.Split(f.Default, ",")
	switch {
	case f.Type.Kind == String:
		texts = []string{f.Default}
	case f.Default == markTag:
		texts = []string{"true"}
	case f.Default == derivedTag && !derives:
		return errors.New("the struct needs a method DeriveDefaults()")
	case f.Default == derivedTag:
		texts = strings.Fields(strings.Repeat("NaN ", len(scalars)))
	}
	if len(texts) != len(scalars) {
		return fmt.Errorf("give %d values, with commas between them", len(scalars))
	}
	for i, scalar := range scalars {
		if err := parseScalar(scalar, strings.TrimSpace(texts[i])); err != nil {
			return err
		}
	}
	return nil
}

// appendScalars appends the parts of v that are not structs.
func (t *Type) appendScalars(dst []reflect.Value, v reflect.Value) []reflect.Value {
	if t.Kind != Struct {
		return append(dst, v)
	}
	for _, f := range t.Fields {
		dst = f.Type.appendScalars(dst, f.In(v))
	}
	return dst
}

func parseScalar(dst reflect.Value, text string) error {
	switch {
	case dst.CanInt():
		n, err := strconv.ParseInt(text, 0, dst.Type().Bits())
		dst.SetInt(n)
		return err
	case dst.CanUint():
		n, err := strconv.ParseUint(text, 0, dst.Type().Bits())
		dst.SetUint(n)
		return err
	case dst.CanFloat():
		x, err := strconv.ParseFloat(text, dst.Type().Bits())
		dst.SetFloat(x)
		return err
	case dst.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		dst.SetBool(b)
		return err
	case dst.Kind() == reflect.String:
		dst.SetString(text)
		return nil
	}
	return errors.New("only a bool, a number, a string or a struct of those has one")
}
