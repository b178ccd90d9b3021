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
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// encoding is how a kind is sent. A hello holds a hash of it.
type encoding struct {
	ownerOnly, interpolated bool
	step                    float64
}

// StateOption says how a component or a resource is replicated.
type StateOption struct{ apply func(*encoding) }

// OwnerOnly sends a component only to the entity's [Owner], and of a [PerPlayer]
// resource sends each client only its player's value.
func OwnerOnly() StateOption { return StateOption{func(e *encoding) { e.ownerOnly = true }} }

// Quantized rounds each float, other than in a slice, to a multiple of step, so that
// a change takes fewer bytes and one below the step takes none.
func Quantized(step float64) StateOption {
	return StateOption{func(e *encoding) { e.step = step }}
}

// Interpolated makes a client move each float smoothly from one update's value to the next,
// a little in the past. Sending [motion.Teleported] makes an entity's values jump.
func Interpolated() StateOption {
	return StateOption{func(e *encoding) { e.interpolated = true }}
}

func encodingOf(options []StateOption) (e encoding) {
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

// kind is a replicated component or resource.
type kind struct {
	name    string
	typ     reflect.Type // as the world knows it
	storage storage
	encoding
	layout      *delta.Layout
	read, write func(ecs.Entity) delta.Value // write also marks the value as changed
	scratch     []delta.Cell
	bit         kindSet // of itself alone, once sealed
	actorsOnly  bool    // only that of an actor, or of its descendant, is sent

	store     *ecs.Dynamic                      // for a component
	apply     func(ecs.Entity)                  // for a relation: called after each write
	perPlayer func(ecs.Scope) perPlayerResource // for a PerPlayer
	readFor   func(player int) delta.Value      // for an owner-only PerPlayer
}

// declarations is all that has been declared. Once sealed, each list is in order of name,
// and an index in it means the same at both ends.
type declarations struct {
	kinds       []*kind
	messages    []*messageKind
	commands    []*commandKind
	actions     []string
	actionIndex []int // for each of actions, its index in a tick's input

	sealed bool // by the first tick of a server or a client

	// These are sets of kinds, known once sealed.
	avatarBit, linksBit kindSet
	positionBit         kindSet
	ownerOnlyKinds      kindSet
	flyingKinds         kindSet // those whose holders are extrapolated
	refKinds            kindSet // those that refer to entities
}

// Flattener is implemented by a pointer to a value that has no fixed layout, such as a
// script's table or a map. A field of such a type, or a pointer to one, is sent as its parts:
//
//	// AppendParts lays the value flat. Equal values must give equal parts.
//	AppendParts(dst []Part) []Part
//	// SetParts replaces the value, and does not keep the slice. The parts come from the
//	// network: whatever they are, it must leave a sound value.
//	SetParts(parts []Part)
type Flattener = delta.Flattener

// Part is one piece of a [Flattener]. It has the fields Kind uint8, Number float64,
// Text string and Entity ecs.Entity, which mean what the value likes. Those that are zero
// take no room, and the entity becomes the other end's.
type Part = delta.Part

// Component declares that the T of each [Replicated] entity is sent to clients.
// Declaring it again replaces its options.
//
// T may hold numbers, booleans, strings, entities, structs, arrays, slices and any
// [Flattener]. A field tagged `net:"-"` is left out. On a client, a field that names an
// entity names the client's copy, or no entity while that is out of sight. With the
// plugin's own, 128 components and resources can be declared, all before a match begins.
func Component[T any](options ...StateOption) app.Plugin {
	return withMatch(func(m *match) error {
		k, err := componentKind[T](m.world)
		if err != nil {
			return err
		}
		k.encoding = encodingOf(options)
		return m.declare(k, k.typ)
	})
}

func componentKind[T any](w *ecs.World) (*kind, error) {
	reader, store := ecs.ReaderOf[T](w), ecs.StoreOf[T](w)
	dynamic, err := storeOf(w, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	info := dynamic.Info()
	return &kind{
		name: "component " + info.Name, typ: info.Type, storage: onEntity, store: dynamic,
		read:  func(e ecs.Entity) delta.Value { return delta.At(reader.Get(e)) },
		write: func(e ecs.Entity) delta.Value { return delta.At(store.Get(e)) },
	}, nil
}

// storeOf returns the store of a component that the world knows.
func storeOf(w *ecs.World, typ reflect.Type) (*ecs.Dynamic, error) {
	return ecs.DynamicOf(w, w.ComponentName(typ))
}

// DynamicComponent is [Component] for a component that is known by its store, such as
// one that a script has defined.
func DynamicComponent(store *ecs.Dynamic, options ...StateOption) app.Plugin {
	return withMatch(func(m *match) error {
		k, err := dynamicKind(store)
		if err != nil {
			return err
		}
		k.encoding = encodingOf(options)
		return m.declare(k, k.typ)
	})
}

func dynamicKind(store *ecs.Dynamic) (*kind, error) {
	whole, err := store.Field("")
	info := store.Info()
	return &kind{
		name: "component " + info.Name, typ: info.Type, storage: onEntity, store: store,
		read:  func(e ecs.Entity) delta.Value { return delta.ValueOf(whole.Get(e)) },
		write: func(e ecs.Entity) delta.Value { return delta.ValueOf(store.Get(e)) },
	}, err
}

// Resource is [Component] for a resource. Every client gets it, unless it is a
// [PerPlayer] and [OwnerOnly].
func Resource[T any](options ...StateOption) app.Plugin {
	return withMatch(func(m *match) error {
		value := ecs.ResourceOf[T](m.world)
		get := func(ecs.Entity) delta.Value { return delta.At(value) }
		k := &kind{
			name: "resource " + nameOf[T](), typ: reflect.TypeFor[T](), storage: inWorld,
			encoding: encodingOf(options), read: get, write: get,
		}
		perPlayer, isPerPlayer := any(value).(perPlayerResource)
		switch {
		case isPerPlayer && m.admitting && m.indexOf(k.name) < 0:
			return tooLate(k.name)
		case isPerPlayer:
			return m.declare(k, bindPerPlayer[T](m, k, perPlayer))
		case k.ownerOnly:
			return fmt.Errorf("%s has no owner: for one that each player has, use netplay.PerPlayer[%s]", k.name, k.typ.Name())
		}
		return m.declare(k, k.typ)
	})
}

// nameOf returns what a resource or a message is called in a hello.
func nameOf[T any]() string {
	t := schema.For[T]()
	return cmp.Or(t.StableName(), t.Name())
}

func (s *declarations) indexOf(name string) int {
	return slices.IndexFunc(s.kinds, func(k *kind) bool { return k.name == name })
}

// kindOf returns the kind of a type, or nil.
func (s *declarations) kindOf(typ reflect.Type) *kind {
	if i := slices.IndexFunc(s.kinds, func(k *kind) bool { return k.typ == typ }); i >= 0 {
		return s.kinds[i]
	}
	return nil
}

// declare adds a kind whose values are sent as a type.
func (s *declarations) declare(k *kind, sent reflect.Type) (err error) {
	k.layout, err = delta.Of(schema.Of(sent))
	k.scratch = make([]delta.Cell, k.layout.Len())
	switch i := s.indexOf(k.name); {
	case err != nil:
		return fmt.Errorf("%s cannot be replicated: %w", k.name, err)
	case k.step < 0 || math.IsNaN(k.step) || math.IsInf(k.step, 0):
		return fmt.Errorf("%s cannot be quantized by %v: use a step above 0", k.name, k.step)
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

func (k *kind) signature() string { return fmt.Sprint(k.layout.Signature(), k.encoding, k.actorsOnly) }

// seal sorts the declarations by name, so that their order in the game does not matter.
func (s *declarations) seal(bindings *input.Map, flying []reflect.Type) {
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
		bit := setOf(i)
		k.bit = bit
		switch k.typ {
		case reflect.TypeFor[motion.Position]():
			s.positionBit = bit
		case reflect.TypeFor[Avatar]():
			s.avatarBit = bit
		case reflect.TypeFor[links]():
			s.linksBit = bit
		}
		if k.ownerOnly {
			s.ownerOnlyKinds.add(bit)
		}
		if slices.Contains(flying, k.typ) {
			s.flyingKinds.add(bit)
		}
		if k.layout.HasRefs {
			s.refKinds.add(bit)
		}
	}
}

// unseal lets declarations change again, once a match is over.
func (s *declarations) unseal() {
	*s = declarations{kinds: s.kinds, messages: s.messages, commands: s.commands}
}

// stepFor returns the quantization step of a kind, on an entity that is sent with a set
// of kinds. A client's own avatar is sent exactly, since prediction starts from it.
func (s *declarations) stepFor(k *kind, has kindSet) float64 {
	if has.overlaps(s.avatarBit) {
		return 0
	}
	return k.step
}
