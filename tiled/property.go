package tiled

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
)

// Property is one custom property.
type Property struct {
	Name string
	// Kind is "string", "int", "float", "bool", "color", "file", "object",
	// "class" or "list". A kind from a newer Tiled is kept, with a warning. LDtk adds "point",
	// with the members x and y in pixels and cx and cy in cells, and "null" for a gap in a list.
	Kind string
	// Type names the custom class or enum of the value, if it has one.
	Type string
	// Value is the value as text. That of a file is a path from the root of the
	// map's file system, and that of an object is the object's ID.
	Value string
	// Members are the fields of a class, or the items of a list.
	Members Properties
}

// Properties are the custom properties of something, or the items of a list.
//
// The typed getters return the fallback if the property is absent or its value
// is of another sort. They read text too, as old maps have only strings.
type Properties []Property

// Get returns the property with the given name.
func (ps Properties) Get(name string) (Property, bool) {
	for _, p := range ps {
		if p.Name == name {
			return p, true
		}
	}
	return Property{}, false
}

// String returns the value of a property as text.
func (ps Properties) String(name, fallback string) string {
	if p, ok := ps.Get(name); ok {
		return p.Value
	}
	return fallback
}

// Bool returns the value of a bool property.
func (ps Properties) Bool(name string, fallback bool) bool {
	return parsed(ps, name, fallback, strconv.ParseBool)
}

// Int returns the value of an int or object property.
func (ps Properties) Int(name string, fallback int) int {
	return parsed(ps, name, fallback, strconv.Atoi)
}

// Float returns the value of a float or int property.
func (ps Properties) Float(name string, fallback float32) float32 {
	return parsed(ps, name, fallback, parseFloat)
}

// Color returns the value of a color property.
func (ps Properties) Color(name string, fallback color.NRGBA) color.NRGBA {
	return parsed(ps, name, fallback, parseColor)
}

func parsed[T any](ps Properties, name string, fallback T, parse func(string) (T, error)) T {
	if p, ok := ps.Get(name); ok {
		if v, err := parse(p.Value); err == nil {
			return v
		}
	}
	return fallback
}

// inherit returns ps with the properties of base that it does not override.
func (ps Properties) inherit(base Properties) Properties {
	if len(ps) == 0 {
		return base
	}
	if len(base) == 0 {
		return ps
	}
	all := slices.Concat(ps, base).sorted() // stable, so that of two with one name, that of ps stays
	return slices.CompactFunc(all, func(a, b Property) bool { return a.Name == b.Name })
}

func (ps Properties) sorted() Properties {
	slices.SortStableFunc(ps, func(a, b Property) int { return strings.Compare(a.Name, b.Name) })
	return ps
}

// properties reads the properties of owner.
func (r *reader) properties(owner *element) (ps Properties) {
	for list := range owner.all("properties") {
		for e := range list.all("property") {
			ps = append(ps, r.property(e))
		}
	}
	return ps.sorted()
}

func (r *reader) property(e *element) Property {
	p := Property{
		Name:  e.str("name", ""),
		Kind:  e.str("type", "string"),
		Type:  e.str("propertytype", ""),
		Value: e.str("value", string(e.text)), // a string of several lines is the element's text
	}
	var err error
	switch p.Kind {
	case "string":
	case "int", "object":
		_, err = strconv.ParseInt(p.Value, 10, 64)
	case "float":
		_, err = strconv.ParseFloat(p.Value, 64)
	case "bool":
		_, err = strconv.ParseBool(p.Value)
	case "color":
		_, err = parseColor(p.Value)
	case "file":
		if p.Value != "" {
			p.Value = asset.Resolve(e.file, p.Value)
		}
	case "class":
		p.Value = ""
		p.Members = r.properties(e)
	case "list":
		p.Value = ""
		for item := range e.all("item") {
			p.Members = append(p.Members, r.property(item))
		}
	default:
		r.warn(e, "property %q has the unsupported kind %q, and is kept as text", p.Name, p.Kind)
	}
	if err != nil && p.Value != "" {
		r.fail(e, "property %q is of kind %s, but its value is %s", p.Name, p.Kind, quote(p.Value))
	}
	return p
}
