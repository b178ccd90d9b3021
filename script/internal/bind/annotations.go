package bind

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Annotations writes a file for the Lua language server, LuaLS.
type Annotations struct {
	c       *Codec
	comment Commenter
	out     strings.Builder
	modules map[string]bool
	classes map[string]reflect.Type // those that have been named
	names   map[reflect.Type]string // the reverse
	waiting []string                // those yet to be written
}

// Commenter returns one line about a field of a struct, or for "" about the struct itself.
type Commenter func(t reflect.Type, field string) string

// Annotate starts a file with the entities and components that c knows.
func (c *Codec) Annotate(comment Commenter) *Annotations {
	a := &Annotations{c: c, comment: comment, modules: map[string]bool{}, classes: map[string]reflect.Type{}, names: map[reflect.Type]string{}}
	a.Printf("---@meta\n-- Shoal's API, for the Lua language server. This file is generated, and is never run.\n\n")
	var entity, spec, names strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.members)) {
		if p := c.members[name].property; p != nil {
			fmt.Fprintf(&entity, "---@field %s %s # %s\n", name, p.Type, p.Doc)
			if p.Set != nil {
				fmt.Fprintf(&spec, "---@field %s? %s\n", name, p.Type)
			}
		}
	}
	for _, name := range c.componentNames() {
		component, _ := c.Component(name)
		a.Class(name, component.shape.typ)
		fmt.Fprintf(&names, "---| %q\n", name)
	}
	for _, name := range c.componentNames() {
		component, _ := c.Component(name)
		forms := a.forms(component)
		fmt.Fprintf(&spec, "---@field %s? %s|boolean\n", name, forms)
		if !component.shape.isVector() { // which may be given wherever a point is wanted
			forms += "|boolean"
		}
		fmt.Fprintf(&entity, "---@field %s %s\n", name, forms)
	}
	a.Printf("---A thing in the world. Each of its components is a field, which is nil if it has none.\n")
	a.Printf("---@class shoal.Entity\n%s---@field [string] any\nlocal Entity = {}\n\n", entity.String())
	a.Printf("---What to make an entity of.\n---@class shoal.Spec\n---@field prefab? string\n---@field children? (string|shoal.Spec)[]\n%s---@field [string] any\n\n", spec.String())
	a.Printf("---@alias shoal.ComponentName string\n%s\n", names.String())
	return a
}

// forms returns the types that a component may be given as, beside true and false.
func (a *Annotations) forms(component *Component) string {
	s := component.shape
	forms := a.names[s.typ]
	switch how := a.c.converterOf(s.typ); {
	case how.from != nil && how.lua != forms:
		forms += "|" + how.lua
	case s.isVector():
		forms = "shoal.Vec2|number"
	case s.places > 0:
		if first := a.scalarForm(s.fields[0].typ); first != "" {
			forms += "|" + first
		}
	}
	return strings.TrimSuffix(forms, "|boolean")
}

// scalarForm returns the type that is not a table and can be given for a t, or "".
func (a *Annotations) scalarForm(t reflect.Type) string {
	for a.c.converterOf(t).from == nil && t.Kind() == reflect.Struct && a.c.shapeOf(t).places > 0 {
		t = a.c.shapeOf(t).fields[0].typ
	}
	if form := a.Type(t); !strings.ContainsAny(form, "{(<") && (t.Kind() != reflect.Struct || form == "shoal.Entity") {
		return form
	}
	return ""
}

// Printf adds text.
func (a *Annotations) Printf(format string, args ...any) { fmt.Fprintf(&a.out, format, args...) }

// Value describes a global that is not a function.
func (a *Annotations) Value(path, luaType, doc string) {
	a.declareModules(path)
	a.Printf("%s---@type %s\n%s = nil\n\n", docLines(doc), luaType, path)
}

// Func describes a function that [Codec.Install] has taken. Extra has more lines.
func (a *Annotations) Func(f Func, extra string) {
	fn, _ := parse(f)
	a.declareModules(fn.name)
	a.Printf("%s---\n---From: %v.\n", docLines(f.Doc), f.When)
	var names, required []string
	for i, p := range fn.params {
		if fn.method && i == 0 {
			continue
		}
		if p.name == "..." && p.typ != nil {
			p.typ = p.typ.Elem()
		}
		if p.hint == "" {
			p.hint = a.Type(p.typ)
		}
		mark := ""
		if p.optional {
			mark = "?"
			p.hint = strings.TrimSuffix(p.hint, "|nil")
		}
		a.Printf("---@param %s%s %s\n", p.name, mark, p.hint)
		names = append(names, p.name)
		if i != fn.skippable {
			required = append(required, p.name+mark+": "+p.hint)
		}
	}
	if results := cmp.Or(fn.results, a.results(fn)); results != "" {
		a.Printf("---@return %s\n", results)
	}
	if fn.skippable >= 0 {
		a.Printf("---@overload fun(%s)\n", strings.Join(required, ", "))
	}
	a.Printf("%sfunction %s(%s) end\n\n", extra, fn.name, strings.Join(names, ", "))
}

func (a *Annotations) results(fn *function) string {
	var types []string
	for t := range fn.value.Type().Outs() {
		if fn.bare == nil && t != reflect.TypeFor[error]() {
			types = append(types, a.Type(t))
		}
	}
	return strings.Join(types, ", ")
}

func docLines(doc string) string {
	if doc == "" {
		return ""
	}
	return "---" + strings.ReplaceAll(doc, "\n", "\n---") + "\n"
}

func (a *Annotations) declareModules(path string) {
	for i, c := range path {
		if c == '.' && !a.modules[path[:i]] {
			a.modules[path[:i]] = true
			a.Printf("---@class %s\n%[1]s = {}\n\n", path[:i])
		}
	}
}

// Type returns the LuaLS type of a Go one, and sees to its class if it needs one.
func (a *Annotations) Type(t reflect.Type) string {
	how := a.c.converterOf(t)
	switch zero := reflect.Zero(t); {
	case how.lua != "":
		return how.lua
	case t.Implements(reflect.TypeFor[optional]()):
		return a.Type(how.item.Go) + "|nil"
	case zero.CanInt() || zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.String:
		return "string"
	case t.Kind() == reflect.Pointer:
		return a.Type(t.Elem()) + "|nil"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		if item := a.Type(t.Elem()); !strings.Contains(item, "|") {
			return item + "[]"
		}
		return "(" + a.Type(t.Elem()) + ")[]"
	case t.Kind() == reflect.Map:
		return "table<" + a.Type(t.Key()) + ", " + a.Type(t.Elem()) + ">"
	case t.Kind() == reflect.Struct && t.Name() != "":
		class := a.Class(strings.ToUpper(t.Name()[:1])+t.Name()[1:], t)
		if a.c.shapeOf(t).places > 1 {
			return class + "|" + a.scalarForm(t)
		}
		return class
	}
	return "any"
}

// Class returns the class of a type. If it has none yet, it gets one of this name.
func (a *Annotations) Class(name string, t reflect.Type) string {
	if a.names[t] == "" {
		for name = "shoal." + name; a.classes[name] != nil; {
			name += "_"
		}
		a.classes[name] = t
		a.names[t] = name
		a.waiting = append(a.waiting, name)
	}
	return a.names[t]
}

// String ends the file with the classes that it has named, and returns it.
func (a *Annotations) String() string {
	for ; len(a.waiting) > 0; a.waiting = a.waiting[1:] {
		if name := a.waiting[0]; a.classes[name].Kind() == reflect.Struct {
			a.writeClass(name, a.c.shapeOf(a.classes[name]))
		} else {
			a.Printf("---@class %s\n---@field value %s\n\n", name, a.Type(a.classes[name]))
		}
	}
	return a.out.String()
}

// defaultOf returns a field's default as a script would write it.
func (a *Annotations) defaultOf(s *shape, f *field) string {
	switch shown := a.c.showValue(s.schema.New().FieldByIndex(f.index)); {
	case shown.IsString():
		return strconv.Quote(a.c.Text(shown))
	case shown.IsTable():
		return "{" + strings.ReplaceAll(f.fallback, ",", ", ") + "}"
	case f.fallback == "inf":
		return "math.huge"
	}
	return f.fallback
}

func (a *Annotations) writeClass(name string, s *shape) {
	a.Printf("%s", docLines(a.comment(s.typ, "")))
	if s.places > 0 {
		a.Printf("---Needs no name: %s.\n", strings.Join(s.record.Names[:s.places], ", "))
	}
	a.Printf("---@class %s\n", name)
	for _, f := range s.fields {
		if f.hint == "" {
			f.hint = strings.TrimSuffix(a.Type(f.typ), "|nil")
		}
		owner := s.typ
		if outer := f.index[:len(f.index)-1]; len(outer) > 0 {
			owner = owner.FieldByIndex(outer).Type
		}
		text := a.comment(owner, s.typ.FieldByIndex(f.index).Name)
		if f.ordinal {
			text = "It counts from 1."
		}
		if f.fallback != "" {
			text = strings.TrimSpace(text + " Default: " + a.defaultOf(s, &f) + ".")
		}
		if text != "" {
			f.hint += " # " + text
		}
		scope := ""
		if slices.Contains([]string{"private", "protected", "public", "package"}, f.name) {
			scope = "public " // or the name would be read as one
		}
		a.Printf("---@field %s%s? %s\n", scope, f.name, f.hint)
	}
	a.Printf("\n")
}
