package netplay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// Option says how a component or a resource is replicated.
type Option func(*options)

type options struct {
	ownerOnly, interpolated bool
	step                    float64
}

// OwnerOnly sends a component only to the entity's [Owner].
func OwnerOnly() Option { return func(o *options) { o.ownerOnly = true } }

// Quantized rounds each float, other than in a slice, to a multiple of step, so that
// a change takes fewer bytes and one below the step takes none.
func Quantized(step float64) Option { return func(o *options) { o.step = step } }

// Interpolated makes a client glide each float from one update's value to the next,
// a little in the past. Sending [motion.Teleported] makes an entity's values jump.
func Interpolated() Option { return func(o *options) { o.interpolated = true } }

// kind is a replicated component or resource.
type kind struct {
	name string
	options
	layout      *wire.Layout
	store       *ecs.Dynamic // nil for a resource
	read, write func(ecs.Entity) wire.Value
	scratch     []wire.Cell
}

// messageKind is an event that the server passes on.
type messageKind struct {
	name        string
	layout      *wire.Layout
	zero, cells []wire.Cell
	// listen returns a function that hands over the events since its last call.
	listen  func(s ecs.Scope, each func(v wire.Value, to int)) func()
	deliver func(refs wire.Mapper) error // sends cells as an event
}

// commandKind is a command that a client may send.
type commandKind struct {
	name, signature string
	// rewrite returns a command with its entities mapped and its strings made
	// plain, unless it does not decode.
	rewrite func(text string, refs wire.Mapper) (string, bool)
}

// schema is all that has been declared. Once sealed, each list is in order of name,
// and an index in it means the same at both ends.
type schema struct {
	kinds    []*kind
	messages []*messageKind
	commands []*commandKind
	actions  []string
	order    []int // for each of actions, its index in a tick's input

	sealed          bool
	avatar, private uint64 // sets of kinds
}

// Component declares that the T of each [Replicated] entity is sent to clients.
// Declaring it again replaces its options.
//
// T may hold numbers, booleans, strings, entities, structs, arrays and slices. A
// field tagged `net:"-"` is left out. On a client, a field that names an entity
// names the client's copy, or no entity while that is out of sight. Up to 64
// components and resources can be declared, all before the first tick.
func Component[T any](options ...Option) app.Plugin {
	return withMatch(func(m *match) error {
		reader, store := ecs.ReaderOf[T](m.world), ecs.StoreOf[T](m.world)
		infos := m.world.ComponentTypes()
		info := infos[slices.IndexFunc(infos, func(c ecs.ComponentInfo) bool { return c.Type == reflect.TypeFor[T]() })]
		dynamic, err := ecs.DynamicOf(m.world, info.Name)
		if err != nil {
			return err
		}
		return m.declare(info.Type, options, &kind{
			name: "component " + info.Name, store: dynamic,
			read:  func(e ecs.Entity) wire.Value { return wire.At(reader.Get(e)) },
			write: func(e ecs.Entity) wire.Value { return wire.At(store.Get(e)) },
		})
	})
}

// ComponentNamed is [Component] for one that is known by its stable name.
func ComponentNamed(name string, options ...Option) app.Plugin {
	return withMatch(func(m *match) error {
		store, err := ecs.DynamicOf(m.world, name)
		if err != nil {
			return err
		}
		whole, err := store.Field("")
		if err != nil {
			return err
		}
		return m.declare(store.Info().Type, options, &kind{
			name: "component " + name, store: store,
			read:  func(e ecs.Entity) wire.Value { return wire.ValueOf(whole.Get(e)) },
			write: func(e ecs.Entity) wire.Value { return wire.ValueOf(store.Get(e)) },
		})
	})
}

// Resource is [Component] for a resource, which every client gets. It cannot be
// [OwnerOnly]: keep what is one player's on an entity that has an [Owner].
func Resource[T any](options ...Option) app.Plugin {
	return withMatch(func(m *match) error {
		value := wire.At(ecs.ResourceOf[T](m.world))
		get := func(ecs.Entity) wire.Value { return value }
		return m.declare(reflect.TypeFor[T](), options, &kind{name: "resource " + nameOf[T](), read: get, write: get})
	})
}

func nameOf[T any]() string {
	if named, ok := any(new(T)).(interface{ StableName() string }); ok {
		return named.StableName()
	}
	return reflect.TypeFor[T]().Name()
}

func (s *schema) declare(typ reflect.Type, options []Option, k *kind) (err error) {
	for _, apply := range options {
		apply(&k.options)
	}
	k.layout, err = wire.Of(typ)
	k.scratch = make([]wire.Cell, k.layout.Len())
	i := slices.IndexFunc(s.kinds, func(old *kind) bool { return old.name == k.name })
	switch {
	case err != nil:
		return fmt.Errorf("%s cannot be replicated: %w", k.name, err)
	case k.step < 0 || math.IsNaN(k.step) || math.IsInf(k.step, 0):
		return fmt.Errorf("%s cannot be quantized by %v: use a step above 0", k.name, k.step)
	case k.store == nil && k.ownerOnly:
		return fmt.Errorf("%s has no owner: make it a component of an entity that has one", k.name)
	case s.sealed && i >= 0 && s.kinds[i].signature() == k.signature():
	case s.sealed:
		return tooLate(k.name)
	case i >= 0:
		s.kinds[i] = k
	case len(s.kinds) == mostKinds:
		return fmt.Errorf("%s is one too many: %d components and resources can be replicated", k.name, mostKinds)
	default:
		s.kinds = append(s.kinds, k)
	}
	return nil
}

func tooLate(name string) error {
	return fmt.Errorf("%s cannot be declared for the network once the game has begun", name)
}

func (k *kind) signature() string { return fmt.Sprint(k.layout.Signature, k.options) }

// Message declares that each event T on the server is also sent on every client:
// once, in order, and after the resources and the entities that it names are as they
// were then, or newer. T may hold what a [Component] may. If it has a method
// Recipient() int that gives a player, no other client gets it; -1 means all.
// A client does not get what was sent while it was away.
func Message[T any]() app.Plugin {
	return withMatch(func(m *match) error {
		name := "message " + nameOf[T]()
		layout, err := wire.Of(reflect.TypeFor[T]())
		switch {
		case err != nil:
			return fmt.Errorf("%s cannot be sent: %w", name, err)
		case slices.ContainsFunc(m.messages, func(k *messageKind) bool { return k.name == name }):
			return nil
		case m.sealed:
			return tooLate(name)
		}
		k := &messageKind{name: name, layout: layout, listen: listen[T]}
		k.zero, k.cells = make([]wire.Cell, layout.Len()), make([]wire.Cell, layout.Len())
		sender := ecs.SenderOf[T](m.world)
		k.deliver = func(refs wire.Mapper) error {
			var message T
			err := layout.Store(wire.At(&message), k.cells, 0, refs)
			if err == nil {
				sender.Send(message)
			}
			return err
		}
		m.messages = append(m.messages, k)
		return nil
	})
}

func listen[T any](s ecs.Scope, each func(wire.Value, int)) func() {
	receiver := ecs.ReceiverOf[T](s)
	return func() {
		events := receiver.Read()
		for i := range events {
			to := -1
			if addressed, ok := any(&events[i]).(interface{ Recipient() int }); ok {
				to = addressed.Recipient()
			}
			each(wire.At(&events[i]), to)
		}
	}
}

// Command declares that a client may send commands of type T, with [input.SenderOf].
// They reach [input.CommandsOf] on the server as that client's player's, once and
// in order. Any other command stays on the client.
//
// If T is a type that a [Component] could be, the entities in it become the
// server's, and control characters are taken out of its string fields. The rest is
// for the rules to check: a client may send any value.
func Command[T any]() app.Plugin {
	return withMatch(func(m *match) error {
		k := &commandKind{name: reflect.TypeFor[T]().String()}
		if slices.ContainsFunc(m.commands, func(old *commandKind) bool { return old.name == k.name }) {
			return nil
		} else if m.sealed {
			return tooLate("command " + k.name)
		}
		layout, err := wire.Of(reflect.TypeFor[T]())
		if err != nil {
			layout = new(wire.Layout) // it has maps or pointers, and passes as it is
		}
		k.signature = layout.Signature
		k.rewrite = func(text string, refs wire.Mapper) (string, bool) {
			var command T
			if json.Unmarshal([]byte(text), &command) != nil || layout.Rewrite(wire.At(&command), refs, plainCommand) != nil {
				return "", false
			}
			data, err := json.Marshal(&command)
			return string(data), err == nil
		}
		m.commands = append(m.commands, k)
		return nil
	})
}

func plainCommand(text string) string { return plain(text, mostCommandBytes) }

func (s *schema) seal(bindings *input.Map) {
	if s.sealed {
		return
	}
	s.sealed = true
	slices.SortFunc(s.kinds, func(a, b *kind) int { return cmp.Compare(a.name, b.name) })
	slices.SortFunc(s.messages, func(a, b *messageKind) int { return cmp.Compare(a.name, b.name) })
	slices.SortFunc(s.commands, func(a, b *commandKind) int { return cmp.Compare(a.name, b.name) })
	declared := bindings.TickActions()
	s.actions = slices.Sorted(slices.Values(declared))
	for _, name := range s.actions {
		s.order = append(s.order, slices.Index(declared, name))
	}
	for i, k := range s.kinds {
		if k.name == "component Avatar" {
			s.avatar = 1 << i
		}
		if k.ownerOnly {
			s.private |= 1 << i
		}
	}
}

// stepFor returns the step of a kind on an entity that is sent with a set of kinds.
func (s *schema) stepFor(k *kind, has uint64) float64 {
	if has&s.avatar != 0 {
		return 0
	}
	return k.step
}
