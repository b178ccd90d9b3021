package script

import (
	_ "embed"
	"fmt"
	"reflect"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/ui"
)

// Annotations returns the whole API, with what the options expose, as a file for
// the Lua language server. It is made from the same definitions as the functions
// themselves. Give it an app with the default plugins, and do not run that app.
func Annotations(a *app.App, options Options) (string, error) {
	known := map[string]string{}
	for line := range strings.Lines(comments) {
		key, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		known[key] = text
	}
	return annotate(a, options, func(t reflect.Type, field string) string { return known[commentKey(t, field)] })
}

// comments has a line for each of the engine's types and fields that a script can see: its
// key, and its comment in the source, in Lua's terms. A test writes it, with -update.
//
//go:embed comments.txt
var comments string

func commentKey(t reflect.Type, field string) string {
	path := strings.TrimPrefix(t.PkgPath(), strings.TrimSuffix(reflect.TypeFor[Options]().PkgPath(), "script"))
	return strings.TrimSuffix(path+"."+t.Name()+"."+field, ".")
}

func annotate(a *app.App, options Options, comment bind.Commenter) (string, error) {
	h, err := newHost(a, options)
	if err != nil {
		return "", err
	}
	p, err := h.newProgram()
	if err != nil {
		return "", err
	}
	out := p.Annotate(comment)
	// These are named only in signatures.
	out.Class("Pace", reflect.TypeOf(a.Pace()).Elem())
	for _, t := range []any{render.Display{}, physics.Settings{}, physics.Part{}, ui.Theme{}, ui.Words{}, listItem{}, gridSheet{}, textMap{}, mapObject{}} {
		out.Type(reflect.TypeOf(t))
	}
	overloads := map[string]string{"shoal.on": p.annotateEvents(out), "shoal.resource": p.annotateResources(out)}
	for _, f := range p.functions() {
		name, _, _ := strings.Cut(f.Signature, "(")
		out.Func(f, overloads[name])
	}
	for _, v := range p.values() {
		out.Value(v.path, v.luaType, v.doc)
	}
	return out.String(), nil
}

// annotateEvents writes what a script's handlers may be, and returns the overloads of shoal.on.
func (p *program) annotateEvents(out *bind.Annotations) string {
	var overloads strings.Builder
	for _, e := range engineEvents() {
		data := ""
		if e.data != nil {
			data = "event: " + out.Type(e.data)
		}
		fmt.Fprintf(&overloads, "---@overload fun(event: %q, handler: fun(%s))\n", e.name, data)
	}
	out.Printf("---What the entities of a script do. Beside these, it may handle the game's own events.\n---@class shoal.Script\n")
	out.Printf("---@field start? fun(self: shoal.Entity)\n---@field tick? fun(self: shoal.Entity, dt: number)\n")
	for _, b := range p.bindings {
		if b.event == nil {
			continue
		}
		name := b.event.name
		link := p.goEvents[name]
		class := out.Class(name, link.typ)
		fmt.Fprintf(&overloads, "---@overload fun(event: %q, handler: fun(event: %s))\n", name, class)
		if link.contact != nil {
			class += "|{other: shoal.Entity}"
		}
		if link.subject != nil || link.contact != nil {
			out.Printf("---@field %s? fun(self: shoal.Entity, event: %s)\n", name, class)
		}
	}
	out.Printf("---@field [string] fun(self: shoal.Entity, event: any)\n\n")
	return overloads.String()
}

// annotateResources returns the overloads of shoal.resource.
func (p *program) annotateResources(out *bind.Annotations) string {
	var overloads strings.Builder
	for _, b := range p.bindings {
		if r := b.resource; r != nil {
			fmt.Fprintf(&overloads, "---@overload fun(name: %q): %s\n", r.name, out.Class(r.name, r.pointer(p.world).Type().Elem()))
		}
	}
	return overloads.String()
}
