package save

import (
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save/internal/savefile"
)

// Old is a save from an earlier version of the game, on its way in. Its methods
// take the stable name of a component, resource or event, apply in the order of
// calling, and do nothing if the save holds nothing of that name.
type Old struct {
	// Version is the [Saves.Version] that wrote it.
	Version int

	body  *savefile.Body
	codec savefile.Codec
	then  []func(*ecs.World)
	err   error
}

// Rename renames a type, one of [Saves.Types] too. It also renames a system, which
// so keeps its random numbers and unread events.
func (o *Old) Rename(from, to string) { o.body.Rename(from, to) }

// RenameField renames a field. The owner may also be a struct type inside others.
func (o *Old) RenameField(owner, from, to string) { o.body.RenameField(owner, from, to) }

// Copy stores the values of one type under a second name too, as when a component
// is split in two: each half then takes the fields that it has.
func (o *Old) Copy(from, to string) { o.body.Copy(from, to) }

// Drop leaves out a type. Without it, one that the game no longer has is kept in each later save.
func (o *Old) Drop(name string) { o.body.Drop(name) }

// Then has finish called once the save is in the world, to add or remove entities
// and components.
func (o *Old) Then(finish func(*ecs.World)) { o.then = append(o.then, finish) }

// Convert replaces each value of a type whose meaning has changed. From is any
// type with the old fields that matter, and To any with the new ones. If the save's
// values do not fit From, the load fails.
func Convert[From, To any](o *Old, name string, convert func(From) To) {
	if o.err != nil {
		return
	}
	o.err = o.codec.Convert(o.body, name, reflect.TypeFor[From](), func(values reflect.Value) reflect.Value {
		converted := make([]To, values.Len())
		for i, v := range values.Interface().([]From) {
			converted[i] = convert(v)
		}
		return reflect.ValueOf(converted)
	})
}
