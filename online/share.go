package online

import (
	"reflect"
	"slices"

	"github.com/shoal/shoal/ecs"
)

// Sharing says what a match does with a plugin's component. Combine values with |.
type Sharing uint8

const (
	// Acts makes each holder an actor, which the server alone simulates. An actor is
	// replicated without being asked, unless it is [Private].
	Acts Sharing = 1 << iota
	// Sent sends the component of a replicated entity to the clients that see it.
	Sent
	// SentToOwner sends it only to the client that owns the entity.
	SentToOwner
	// SentWithActors sends it for actors and their descendants, as what they look like.
	SentWithActors
	// Flies says that a holder goes straight along its velocity. So a client carries it
	// on from the newest update, and does not show it in the past. It needs Sent.
	Flies
)

// Audience says which clients hear a plugin's event.
type Audience uint8

const (
	// Witnesses are the clients that see the first entity that the event names.
	Witnesses Audience = iota
	// AnyWitnesses are those that see any entity that it names.
	AnyWitnesses
	// OtherWitnesses leaves out the client whose avatar it is, which has predicted it.
	OtherWitnesses
)

// Private is the component that keeps an actor out of a match: it is not replicated, nor
// are its shots. Each machine that spawns one simulates its own.
type Private struct{}

// StableName keeps the name clear of a game's own.
func (Private) StableName() string { return "online.Private" }

// Replica is the component that marks a client's copy of one of the server's entities.
// A system that simulates actors leaves these out of its query.
type Replica struct{}

// StableName keeps the name clear of a game's own.
func (Replica) StableName() string { return "netplay.copy" }

// Predicted is the set of the systems that a client runs again for its own avatars.
const Predicted = "netplay.predicted"

// Offer is a component or an event that a plugin has shared.
type Offer struct {
	Type reflect.Type

	// Sharing and Register are a component's. Register makes the world know it.
	Sharing  Sharing
	Register func()

	// Audience, Listen and Send are an event's. Listen returns a function that hands
	// over the events since its last call. Each value is an addressable one of Type.
	Audience Audience
	Listen   func(s ecs.Scope, each func(event reflect.Value)) func()
	Send     func(event reflect.Value)
}

// offers is the resource, outside the simulation, that holds what plugins have shared.
type offers struct {
	all   []Offer
	taker func(Offer) // nil until a multiplayer plugin is used
}

func offersOf(w *ecs.World) *offers {
	if !ecs.HasResource[offers](w) {
		ecs.Provide(w, new(offers))
	}
	return ecs.ResourceOf[offers](w)
}

func (o *offers) add(offer Offer) {
	if slices.ContainsFunc(o.all, func(old Offer) bool { return old.Type == offer.Type }) {
		return
	}
	o.all = append(o.all, offer)
	if o.taker != nil {
		o.taker(offer)
	}
}

// Share says what a match does with a component, if the game has one, whichever plugin
// is used first. The game's own declaration of T replaces how it is sent. Only the first
// call for a T counts.
func Share[T any](w *ecs.World, sharing Sharing) {
	offersOf(w).add(Offer{Type: reflect.TypeFor[T](), Sharing: sharing, Register: func() { ecs.ReaderOf[T](w) }})
}

// ShareEvent is [Share] for an event about an entity. Each T on the server is then also
// sent on the clients of an audience.
func ShareEvent[T any](w *ecs.World, audience Audience) {
	listen := func(s ecs.Scope, each func(reflect.Value)) func() {
		receiver := ecs.ReceiverOf[T](s)
		return func() {
			events := receiver.Read()
			for i := range events {
				each(reflect.ValueOf(&events[i]).Elem())
			}
		}
	}
	send := func(event reflect.Value) { ecs.SenderOf[T](w).Send(*event.Addr().Interface().(*T)) }
	offersOf(w).add(Offer{Type: reflect.TypeFor[T](), Audience: audience, Listen: listen, Send: send})
}

// TakeOffers calls take for all that has been shared, and for what is shared later. A
// multiplayer plugin calls it once, as it is installed.
func TakeOffers(w *ecs.World, take func(Offer)) {
	o := offersOf(w)
	o.taker = take
	for _, offer := range o.all {
		take(offer)
	}
}
