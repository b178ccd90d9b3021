package netplay

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/netbind"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// StateOption says how a component or a resource is replicated.
type StateOption struct{ apply func(*netbind.Encoding) }

// OwnerOnly sends a component only to the entity's [Owner], and of a [PerPlayer]
// resource sends each client only its player's value.
func OwnerOnly() StateOption { return StateOption{func(e *netbind.Encoding) { e.OwnerOnly = true }} }

// Quantized rounds each float, other than in a slice, to a multiple of step, so that
// a change takes fewer bytes and one below the step takes none.
func Quantized(step float64) StateOption {
	return StateOption{func(e *netbind.Encoding) { e.Step = step }}
}

// Interpolated makes a client glide each float from one update's value to the next,
// a little in the past. Sending [motion.Teleported] makes an entity's values jump.
func Interpolated() StateOption {
	return StateOption{func(e *netbind.Encoding) { e.Interpolated = true }}
}

func encodingOf(options []StateOption) (e netbind.Encoding) {
	for _, o := range options {
		if o.apply != nil {
			o.apply(&e)
		}
	}
	return e
}

// storage is where the values of a kind live. The first two are also the numbers of
// the slots that carry them.
type storage int

const (
	inWorld    storage = iota // a resource
	withPlayer                // an owner-only PerPlayer resource
	onEntity                  // a component
)

func storageOf(slot int) storage { return min(storage(slot), onEntity) }

// kind is a replicated component or resource. A set of kinds is a uint64, with a bit
// for each index in schema.kinds.
type kind struct {
	name    string
	typ     reflect.Type // as the world knows it
	storage storage
	netbind.Encoding
	layout      *wire.Layout
	read, write func(ecs.Entity) wire.Value // write also marks the value as changed
	scratch     []wire.Cell

	store     *ecs.Dynamic                      // for a component
	apply     func(ecs.Entity)                  // for a relation: called after each write
	perPlayer func(ecs.Scope) perPlayerResource // for a PerPlayer
	readFor   func(player int) wire.Value       // for an owner-only PerPlayer
}

// schema is all that has been declared. Once sealed, each list is in order of name,
// and an index in it means the same at both ends.
type schema struct {
	kinds       []*kind
	messages    []*messageKind
	commands    []*commandKind
	actions     []string
	actionIndex []int // for each of actions, its index in a tick's input

	sealed bool // by the first tick of a server or a client

	// These are sets of kinds, known once sealed.
	avatarBit, linksBit uint64
	ownerOnlyKinds      uint64
	refKinds            uint64 // those that refer to entities
}

// Component declares that the T of each [Replicated] entity is sent to clients.
// Declaring it again replaces its options.
//
// T may hold numbers, booleans, strings, entities, structs, arrays and slices. A
// field tagged `net:"-"` is left out. On a client, a field that names an entity
// names the client's copy, or no entity while that is out of sight. With the plugin's
// own, 64 components and resources can be declared, all before a match begins.
func Component[T any](options ...StateOption) app.Plugin {
	return withMatch(func(m *match) error {
		k, err := componentKind[T](m.world)
		if err != nil {
			return err
		}
		k.Encoding = encodingOf(options)
		return m.declare(k, k.typ)
	})
}

func componentKind[T any](w *ecs.World) (*kind, error) {
	reader, store := ecs.ReaderOf[T](w), ecs.StoreOf[T](w)
	infos := w.ComponentTypes()
	i := slices.IndexFunc(infos, func(c ecs.ComponentInfo) bool { return c.Type == reflect.TypeFor[T]() })
	dynamic, err := ecs.DynamicOf(w, infos[i].Name)
	return &kind{
		name: "component " + infos[i].Name, typ: infos[i].Type, storage: onEntity, store: dynamic,
		read:  func(e ecs.Entity) wire.Value { return wire.At(reader.Get(e)) },
		write: func(e ecs.Entity) wire.Value { return wire.At(store.Get(e)) },
	}, err
}

// declareDynamic is [Component] for one that a script knows by its store.
func (m *match) declareDynamic(store *ecs.Dynamic, encoding netbind.Encoding) error {
	whole, err := store.Field("")
	if err != nil {
		return err
	}
	info := store.Info()
	return m.declare(&kind{
		name: "component " + info.Name, typ: info.Type, storage: onEntity, store: store, Encoding: encoding,
		read:  func(e ecs.Entity) wire.Value { return wire.ValueOf(whole.Get(e)) },
		write: func(e ecs.Entity) wire.Value { return wire.ValueOf(store.Get(e)) },
	}, info.Type)
}

// Resource is [Component] for a resource. Every client gets it, unless it is a
// [PerPlayer] and [OwnerOnly].
func Resource[T any](options ...StateOption) app.Plugin {
	return withMatch(func(m *match) error {
		value := ecs.ResourceOf[T](m.world)
		get := func(ecs.Entity) wire.Value { return wire.At(value) }
		k := &kind{
			name: "resource " + nameOf[T](), typ: reflect.TypeFor[T](), storage: inWorld,
			Encoding: encodingOf(options), read: get, write: get,
		}
		perPlayer, isPerPlayer := any(value).(perPlayerResource)
		switch {
		case isPerPlayer && m.admitting && m.indexOf(k.name) < 0:
			return tooLate(k.name)
		case isPerPlayer:
			return m.declare(k, bindPerPlayer[T](m, k, perPlayer))
		case k.OwnerOnly:
			return fmt.Errorf("%s has no owner: for one that each player has, use netplay.PerPlayer[%s]", k.name, k.typ.Name())
		}
		return m.declare(k, k.typ)
	})
}

func nameOf[T any]() string {
	if named, ok := any(new(T)).(interface{ StableName() string }); ok {
		return named.StableName()
	}
	return reflect.TypeFor[T]().Name()
}

func (s *schema) indexOf(name string) int {
	return slices.IndexFunc(s.kinds, func(k *kind) bool { return k.name == name })
}

// declare adds a kind whose values are sent as a type.
func (s *schema) declare(k *kind, sent reflect.Type) (err error) {
	k.layout, err = wire.Of(sent)
	k.scratch = make([]wire.Cell, k.layout.Len())
	switch i := s.indexOf(k.name); {
	case err != nil:
		return fmt.Errorf("%s cannot be replicated: %w", k.name, err)
	case k.Step < 0 || math.IsNaN(k.Step) || math.IsInf(k.Step, 0):
		return fmt.Errorf("%s cannot be quantized by %v: use a step above 0", k.name, k.Step)
	case s.sealed && i >= 0 && s.kinds[i].signature() == k.signature():
	case s.sealed:
		return tooLate(k.name)
	case i >= 0:
		s.kinds[i] = k
	case len(s.kinds) == maxKinds:
		return fmt.Errorf("%s is one too many: %d components and resources can be replicated", k.name, maxKinds)
	default:
		s.kinds = append(s.kinds, k)
	}
	return nil
}

func tooLate(name string) error {
	return fmt.Errorf("%s cannot be declared for the network once the match has begun: start the game again", name)
}

func (k *kind) signature() string { return fmt.Sprint(k.layout.Signature, k.Encoding) }

// seal sorts the declarations by name, so that their order in the game does not matter.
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
		s.actionIndex = append(s.actionIndex, slices.Index(declared, name))
	}

	// The indexes are now final, so the sets can be made.
	for i, k := range s.kinds {
		bit := uint64(1) << i
		switch k.typ {
		case reflect.TypeFor[Avatar]():
			s.avatarBit = bit
		case reflect.TypeFor[links]():
			s.linksBit = bit
		}
		if k.OwnerOnly {
			s.ownerOnlyKinds |= bit
		}
		if k.layout.HasRefs {
			s.refKinds |= bit
		}
	}
}

// stepFor returns the quantization step of a kind, on an entity that is sent with a set
// of kinds. A client's own avatar is sent exactly, since prediction starts from it.
func (s *schema) stepFor(k *kind, has uint64) float64 {
	if has&s.avatarBit != 0 {
		return 0
	}
	return k.Step
}
