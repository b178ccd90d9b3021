package input

import (
	"encoding"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
)

// maxOutbox bounds the commands that wait while the game is paused.
const maxOutbox = 4096

// addressed is a command that waits for a tick, with its player.
type addressed struct {
	Command
	player int
}

// Sender sends commands of type T from a per-frame system to the next tick. It is
// how a menu or a tool changes the world.
type Sender[T any] struct {
	m      *Map
	name   string
	player int
}

// SenderOf returns a sender for the first player, and declares a write of [Map].
//
// A command travels as JSON, so that it is the same in play, in a recording and
// over the network. It is known by its type's package and name, unless T has a
// method StableName() string. SenderOf panics if T has no name, or holds something
// that JSON would lose: an unexported field, an interface, a function or a channel.
func SenderOf[T any](s ecs.Scope) Sender[T] {
	mustBeInstalled(s)
	return Sender[T]{m: ecs.ResourceOf[Map](s), name: checkedName[T]()}
}

// For returns a sender for another local player, counted from 0.
func (s Sender[T]) For(player int) Sender[T] {
	s.player = player
	return s
}

// Send queues a command. It fails if the command holds a number that is not
// finite, the player is not there, or thousands already wait in a paused game.
// Pass the error to [app.Setup.Fail] if it cannot be expected.
func (s Sender[T]) Send(value T) error {
	data, err := json.Marshal(&value)
	switch {
	case err != nil:
		return fmt.Errorf("command %s: %w", s.name, err)
	case s.player < 0 || s.player >= len(s.m.players):
		return fmt.Errorf("command %s: there is no local player %d", s.name, s.player)
	case len(s.m.outbox) >= maxOutbox:
		return fmt.Errorf("command %s: %d commands already wait for a tick", s.name, maxOutbox)
	}
	s.m.outbox = append(s.m.outbox, addressed{Command{s.name, string(data)}, s.player})
	return nil
}

// Commands reads a tick's commands of type T.
type Commands[T any] struct {
	state *State
	name  string
}

// CommandsOf returns a reader for a tick system, and declares a read of [State].
// It panics as [SenderOf] does.
func CommandsOf[T any](s ecs.Scope) Commands[T] {
	return Commands[T]{ecs.ReadResource[State](s), checkedName[T]()}
}

// All yields the running tick's commands with their players: by player, then in
// the order of sending. Any number of systems may read them. One that does not
// decode, as may come from the network, is skipped.
func (c Commands[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for player, p := range c.state.Now.Players {
			for _, raw := range p.Commands {
				// A recording of format 1 may spell a generic type with the packages of its
				// arguments. It is left so in the tick, since the recorded hashes cover it.
				if raw.Type != c.name && schema.TrimTypeArguments(raw.Type) != c.name {
					continue
				}
				if value, ok := decode[T](raw); ok && !yield(player, value) {
					return
				}
			}
		}
	}
}

func decode[T any](raw Command) (value T, ok bool) {
	ok = json.Unmarshal([]byte(raw.JSON), &value) == nil
	return value, ok
}

// CommandName returns the [Command.Type] of the commands of type T.
func CommandName[T any]() string { return schema.Of(reflect.TypeFor[T]()).QualifiedName() }

// Notice is a plugin that declares commands of type T to be notices: they come from the
// engine or a tool rather than from play, as the outcome of a save does. A notice reaches
// its tick even while the players' input is shut out, as during a scene's fade.
func Notice[T any](a *app.App) error {
	return withMap(func(m *Map) error {
		m.notices = append(m.notices, checkedName[T]())
		return nil
	})(a)
}

// IsNotice reports whether a command's type has been declared with [Notice]. That is fixed
// while setting up, so ticks may ask.
func (m *Map) IsNotice(c Command) bool { return slices.Contains(m.notices, c.Type) }

// checkedName is CommandName, but panics if T cannot be a command.
func checkedName[T any]() string {
	typ := schema.Of(reflect.TypeFor[T]())
	if typ.Go.PkgPath() == "" {
		panic(fmt.Sprintf("input: %v cannot be a command: declare a named type for it, such as a struct", typ.Go))
	}
	typ.Inspect(typ.Go.String(), func(path string, part schema.Field) bool {
		if part.GoName == "_" || part.Exported && decodesItself(part.Type.Go) {
			return false
		}
		if !part.Exported || !fitsJSON(part.Type.Go.Kind()) {
			panic("input: command field " + path + " cannot be sent: use exported fields of plain types")
		}
		return true
	})
	return typ.QualifiedName()
}

func decodesItself(typ reflect.Type) bool {
	switch reflect.New(typ).Interface().(type) {
	case encoding.TextUnmarshaler, json.Unmarshaler:
		return true
	}
	return false
}

func fitsJSON(kind reflect.Kind) bool {
	switch kind {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return false
	}
	return true
}
