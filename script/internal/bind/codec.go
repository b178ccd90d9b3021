// Package bind carries values between Go and Lua, by plans that are made once from each type's
// schema. It also describes the same types and functions for an editor.
//
//   - A [Codec] copies values each way (converter.go, from.go, show.go).
//   - An entity is an immediate value, and its components are live views (entity.go, view.go).
//   - A [Table] is how a component holds a table of the heap; [Data] is a copy of one.
//   - A [Held] is a value of the heap that Go keeps.
//   - A [Func] is a Go function with its signature and its documentation.
//   - [Annotations] writes all that in the language of LuaLS.
package bind

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Codec joins one VM to one world.
type Codec struct {
	VM    *vm.VM
	World *ecs.World
	// Mode is what the running script may do.
	Mode Mode
	// Watched is the mode that a look has interrupted, if any.
	Watched Mode
	// Building says that the entities being made are the models of prefabs.
	Building bool
	// Copied counts the entries that [Codec.Copy] has made, for a caller that charges for them.
	Copied int
	// Private lists the components that scripts cannot name.
	Private []reflect.Type
	// Aliases has the stable names of components by their short ones, which serve
	// unless a component has that name itself.
	Aliases map[string]string

	converters   map[typeID]*converter
	components   map[string]*Component
	members      map[string]member
	knownMembers [256]knownMember
	texts        map[string]string
	knownTexts   [256]knownText
	paths        map[string]goPath
	heldNames    map[string]int

	kinds       []*viewKind
	resources   map[string]*viewKind
	overwritten []overwritten
	lastStore   store
	loop        loop
	loopNative  vm.NativeID
	refused     bool // a look has tried to change the world
	swapping    bool // a store is under way that is not the first of its statement

	tables, templates vm.Value // of the registry
	spare             []*Table
	copier            copier
	parts             []ecs.Part // of the entity that is being spawned
	shown             []vm.Value // a stack of the fields of the structs that are being shown
}

// NewCodec returns a codec with a new machine, which has Lua's libraries, entities and views.
// It is the machine's host.
func NewCodec(w *ecs.World, options lib.Options, config vm.Config) (*Codec, error) {
	c := &Codec{
		World: w, converters: map[typeID]*converter{},
		components: map[string]*Component{}, members: map[string]member{},
		texts: map[string]string{}, paths: map[string]goPath{}, heldNames: map[string]int{}, resources: map[string]*viewKind{},
	}
	w.LimitGenerations(maxGeneration)
	config.Host = c
	c.VM = vm.New(config)
	if err := lib.Open(c.VM, options); err != nil {
		return nil, err
	}
	c.Restored()
	c.loopNative = c.VM.RegisterIterator("shoal.each.next", c.nextRow)
	c.openValues()
	c.openEntities()
	c.setToString(vm.View(0, 0), "view.tostring", c.viewText)
	Convert(c, "table", c.readData, c.Import)
	Convert(c, "table", c.readTable, func(t *Table) vm.Value { return c.Live(&t, ecs.Entity{}) })
	return c, nil
}

// Mode is a set of the times at which a script runs.
type Mode uint8

// The times, and the usual sets of them.
const (
	Loading   Mode = 1 << iota // the top level of a file
	Ticking                    // the simulation
	Framing                    // once a frame, for menus
	Drawing                    // once a frame, to draw
	Restoring                  // after the world has been put back under other code
	Looking                    // for a tool, at any of those times: see [Codec.Look]

	Always = Loading | Ticking | Framing | Drawing | Restoring
)

// String names the times as the manual does.
func (m Mode) String() string {
	if m == Always {
		return "any time"
	}
	var times []string
	for i, name := range []string{"the top level", "a tick", "a frame system", "a draw or hud system", `"restored"`} {
		if m&(1<<i) != 0 {
			times = append(times, name)
		}
	}
	return strings.Join(times, ", ")
}

func (m Mode) advice() string {
	switch m {
	case Loading:
		return "is a declaration: it belongs at the top level of a file"
	case Framing:
		return `belongs in a system of phase "frame"`
	case Drawing:
		return `belongs in a system of phase "draw" or "hud"`
	case Framing | Drawing, Loading | Framing | Drawing:
		return `is outside the simulation: it belongs in a system of phase "frame", "draw" or "hud"`
	}
	return ""
}

// allow raises an error unless the script runs at one of the times.
func (c *Codec) allow(when Mode, what string) {
	if c.Mode&when == 0 {
		c.refuse(when, what)
	}
}

func (c *Codec) refuse(when Mode, what string) {
	why := "changes the world, which only a tick may do: ask for it with shoal.send"
	switch c.Mode {
	case Looking:
		if onlyReads(when, what) {
			return
		}
		c.refused = true
		c.VM.Raise("%s could change the game, which looking must not", what)
	case Ticking:
		why = "belongs in " + when.String()
	case Loading:
		why = `needs a running game, but the top level of a file only declares one: move it into shoal.on("start", function() ... end)`
	case Restoring:
		why = "changes the world, which must stay as it was restored"
	}
	c.VM.Raise("%s %s", what, cmp.Or(when.advice(), why))
}

// Check raises err, if there is one.
func (c *Codec) Check(err error) {
	if err != nil {
		c.VM.Raise("%v", err)
	}
}
