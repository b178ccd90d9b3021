package netplay

import (
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// PerPlayer is a resource that holds a T for each player, such as a hand of cards.
// Declare it with [Resource], and with [OwnerOnly] each client gets only its own.
//
// A player's T is zero when [Joined] is first sent, and lasts until the seat is freed.
type PerPlayer[T any] struct{ shares []share[T] }

type share[T any] struct {
	present bool
	value   T
}

// StableName names the resource after T.
func (PerPlayer[T]) StableName() string {
	t := schema.For[T]()
	name, chosen := t.ChosenName()
	if !chosen {
		name = t.Go.Name() // saves hold this spelling, which has the packages of T's type arguments
	}
	return "netplay.PerPlayer[" + name + "]"
}

// Get returns a player's T, which is good until the next tick. It is nil for an empty
// seat, and on a client for what has not been sent there.
func (p *PerPlayer[T]) Get(player int) *T {
	if player < 0 || player >= len(p.shares) || !p.shares[player].present {
		return nil
	}
	return &p.shares[player].value
}

// perPlayerResource is a [PerPlayer] of any type.
type perPlayerResource interface {
	valueType() reflect.Type
	valueOf(player int) delta.Value
	keepOnly(player int) delta.Value
	fit(seats []Seat)
}

func (*PerPlayer[T]) valueType() reflect.Type          { return reflect.TypeFor[T]() }
func (p *PerPlayer[T]) valueOf(player int) delta.Value { return delta.At(p.Get(player)) }

// keepOnly returns a client's own value, which may have moved to another seat.
func (p *PerPlayer[T]) keepOnly(player int) delta.Value {
	if p.Get(player) == nil {
		p.shares = make([]share[T], player+1)
		p.shares[player].present = true
	}
	return p.valueOf(player)
}

// fit gives a value to each seat that is taken, and to no other.
func (p *PerPlayer[T]) fit(seats []Seat) {
	p.shares = grown(p.shares, len(seats))
	for player, seat := range seats {
		if p.shares[player].present != seat.Taken {
			p.shares[player] = share[T]{present: seat.Taken}
		}
	}
}

// bindPerPlayer completes the kind of a resource that is a [PerPlayer], and returns the
// type that is sent: the whole resource, or one player's value if it is owner-only.
func bindPerPlayer[T any](m *match, k *kind, resource perPlayerResource) reflect.Type {
	k.perPlayer = func(s ecs.Scope) perPlayerResource { return any(ecs.ResourceOf[T](s)).(perPlayerResource) }
	if !k.ownerOnly {
		return k.typ
	}
	k.storage = withPlayer
	k.readFor = resource.valueOf
	k.read = func(ecs.Entity) delta.Value { return resource.valueOf(m.session.Player) }
	k.write = func(ecs.Entity) delta.Value { return resource.keepOnly(m.session.Player) }
	return resource.valueType()
}
