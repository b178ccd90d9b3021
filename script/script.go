// Package script runs games, or parts of them, written in Lua 5.1.
//
// [Plugin] runs main.lua from the game's files. Its top level declares components,
// prefabs, systems and the rest through the global table shoal; docs/lua.md is the
// manual of that side. A Go game adds to what scripts can reach with [Options].
//
// Whatever ticks do to Lua's variables is part of the world, so it is hashed, saved
// and rewound with it, and outlasts a reload of the code. Scripts are trusted code:
// this is not a sandbox.
//
// For tools there are [Annotations] and [Check].
package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/nojit"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// The names of the plugin's systems, to order others against. Each system that a
// script declares has the name that the script gave it.
const (
	// Update is first among the scripts' systems in phase [app.Tick]. It handles
	// commands and timers, and runs coroutines and the scripts of entities.
	Update = "script.update"
	// Deliver hands the tick's events to scripts, in phase [app.PostTick].
	Deliver = "script.deliver"
)

// Options configure [Plugin]. The zero value runs main.lua.
type Options struct {
	// Main is the file to run first. Empty means "main.lua".
	Main string
	// Output is where print writes. Nil means standard output.
	Output io.Writer
	// Budget is how many instructions one run of a system may take before it is
	// stopped as endless. Zero means a billion: some seconds.
	Budget int
	// Expose is what the game adds to the engine's API.
	Expose []Binding
	// NoKit leaves out the plugins of packages gameplay and behavior, for a game whose
	// own types have the names of theirs, such as Health.
	NoKit bool
	// NoJIT keeps Lua in the interpreter, as --jit=false does. It changes only speed.
	NoJIT bool
	// WaitForFix is for a game that is being written. An error in the first load, or
	// in one of Go's systems, is then treated as a script's error in play: it is shown
	// in the window until a file is saved.
	WaitForFix bool
}

// Plugin loads the scripts from the app's [asset.Store], and adds their systems. Use
// it once, after the default plugins and any system that a script is ordered against.
//
// A script's error fails the tick or frame with an [*Error], unless there is a
// window: then the game pauses and shows it. When the store reloads a script, all
// are run again over the same world; if that fails, the old code stays.
func Plugin(options Options) app.Plugin {
	return func(a *app.App) error {
		if a.Has(Update) {
			return errors.New("script: the plugin is already in use: load further files with require")
		}
		options := options
		options.NoJIT = options.NoJIT || ecs.HasResource[nojit.Asked](a.World())
		h, err := newHost(a, options)
		if err != nil {
			return err
		}
		return h.install()
	}
}

func (o Options) withDefaults() Options {
	o.Main = cmp.Or(o.Main, "main.lua")
	o.Budget = cmp.Or(o.Budget, 1_000_000_000)
	if o.Output == nil {
		o.Output = os.Stdout
	}
	return o
}

// Error is a fault in a script. It prints as "file:line: message".
type Error struct {
	File    string
	Line    int // 0 if it has none
	Message string

	calls   string
	missing string // the file or asset that is not there, if that is the fault
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Traceback returns the calls of Lua that led to the fault, as lines of text. It is
// empty for a syntax error.
func (e *Error) Traceback() string {
	if e.calls == "" {
		return ""
	}
	return "stack traceback:\n" + e.calls
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*vm.Error](err); ok {
		return &Error{File: e.File, Line: e.Line, Message: e.Message, calls: e.Traceback}
	}
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return &Error{File: e.File, Line: e.Line, Message: e.Message}
	}
	if e, ok := errors.AsType[*asset.Error](err); ok {
		return &Error{File: e.File, Line: e.Line, Message: e.Err.Error()}
	}
	return &Error{Message: err.Error()}
}

// Binding is something of Go's that scripts can use. Make one with [Function],
// [Component], [Resource] or [Event].
type Binding struct {
	function  *bind.Func
	component *goComponent
	resource  *goResource
	event     *goEvent
}

// Function exposes any Go function, under a signature such as
// "game.heal(target, amount?)" that names its parameters. The doc is for editors.
//
// Arguments and results are converted as the fields of components are, and an
// optional argument that is left out is its zero value. A last result of type error
// is raised in the script. Only ticks may call it, and they hold the whole world, so
// it may use handles that were made from that.
//
// A call needs no reflection, and allocates nothing, if the function has at most one
// result, which is a bool, an int, a float32, a float64, an [ecs.Entity] or an error,
// and if its parameters are one of these:
//
//   - none, a string, or one or two float32s
//   - an entity, alone or followed by another, a string, an int, or one or two float32s
func Function[F any](signature, doc string, fn F) Binding {
	f := def(signature, bind.Ticking, doc, fn)
	if direct, ok := directForm(fn); ok {
		f.Go = direct
	}
	return Binding{function: &f}
}

// Component makes T known to the world at once. Scripts reach every component by its
// name, so this is needed only for one that no system or entity uses yet, and to
// list it in [Annotations].
func Component[T any]() Binding {
	return Binding{component: &goComponent{schema.For[T](), func(w *ecs.World) { ecs.ReaderOf[T](w) }}}
}

// Resource lets scripts reach the world's T, a struct, as shoal.resource(name). Its
// name is that of the type, or what a method StableName returns.
func Resource[T any]() Binding {
	return Binding{resource: &goResource{shortName(schema.For[T]()), func(w *ecs.World) reflect.Value {
		return reflect.ValueOf(ecs.ResourceOf[T](w))
	}}}
}

// Event lets scripts hear events of type T with shoal.on, and send them with
// shoal.emit. It is named as a [Resource] is.
func Event[T any]() Binding {
	return Binding{event: &goEvent{
		name: shortName(schema.For[T]()), typ: reflect.TypeFor[T](),
		sender: func(w *ecs.World) func(unsafe.Pointer) {
			sender := ecs.SenderOf[T](w)
			return func(event unsafe.Pointer) { sender.Send(*(*T)(event)) }
		},
		listen: func(s ecs.Scope) func() (unsafe.Pointer, int) {
			receiver := ecs.ReceiverOf[T](s)
			return func() (unsafe.Pointer, int) {
				unread := receiver.Read()
				return unsafe.Pointer(unsafe.SliceData(unread)), len(unread)
			}
		},
	}}
}

type goComponent struct {
	typ      *schema.Type
	register func(*ecs.World)
}

type goResource struct {
	name    string
	pointer func(*ecs.World) reflect.Value
}

// goEvent is a type of event. Each pointer is to values of that type.
type goEvent struct {
	name   string
	typ    reflect.Type
	sender func(*ecs.World) (send func(event unsafe.Pointer))
	listen func(ecs.Scope) (read func() (first unsafe.Pointer, count int))
}
