package ecs

import "fmt"

// Entity names one thing in a [World]. It is comparable, and its zero value is
// no entity. Once an entity is despawned its handle stays dead for ever, so a
// component may safely hold one.
type Entity struct {
	bits uint64 `schema:"entity"` // the generation, from 1, above the index
}

func entityAt(index, generation uint32) Entity { return Entity{uint64(generation)<<32 | uint64(index)} }

func (e Entity) generation() uint32 { return uint32(e.bits >> 32) }

// Index returns a small number that no other living entity of the world has,
// for tables kept beside it. It is reused after a despawn.
func (e Entity) Index() uint32 { return uint32(e.bits) }

// Bits packs e into a number, for files and packets. No entity gives 0.
func (e Entity) Bits() uint64 { return e.bits }

// EntityFromBits undoes [Entity.Bits].
func EntityFromBits(bits uint64) Entity {
	if bits>>32 == 0 || bits>>32 > lastGeneration {
		return Entity{}
	}
	return Entity{bits}
}

// OrNone follows a reference: it returns e if it is alive, and else the zero Entity.
func (e Entity) OrNone(s Scope) Entity {
	if s.Alive(e) {
		return e
	}
	return Entity{}
}

// String gives the index and generation, as in "12v3", or "none".
func (e Entity) String() string {
	if e == (Entity{}) {
		return "none"
	}
	return fmt.Sprintf("%dv%d", e.Index(), e.generation())
}

// MarshalText gives the form of [Entity.String], so that an entity can be in JSON.
func (e Entity) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText undoes [Entity.MarshalText].
func (e *Entity) UnmarshalText(text []byte) error {
	var read Entity
	if string(text) != "none" {
		var index, generation uint32
		_, err := fmt.Sscanf(string(text), "%dv%d", &index, &generation)
		read = EntityFromBits(entityAt(index, generation).bits)
		if err != nil || read.String() != string(text) {
			return fmt.Errorf("%q is not an entity, such as 12v3 or none", text)
		}
	}
	*e = read
	return nil
}
