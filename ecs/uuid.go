package ecs

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
)

// UUID names an entity beyond its world, as a file or a database needs. The zero
// value is no UUID.
type UUID [16]byte

// String gives the usual form, as in "1b4e28ba-2fa1-41d2-883f-0016d3cca427".
func (id UUID) String() string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// ParseUUID undoes [UUID.String].
func ParseUUID(text string) (UUID, error) {
	digits, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(digits) != len(UUID{}) {
		return UUID{}, fmt.Errorf("ecs: %q is not a UUID: it needs 32 hexadecimal digits", text)
	}
	return UUID(digits), nil
}

type identified struct{ id UUID }

// StableName keeps the name clear of a game's own.
func (identified) StableName() string { return "ecs.uuid" }

// UUIDs gives entities a [UUID] each, if they need one. Giving one is a
// structural change, so any system may read them.
type UUIDs struct {
	scope   *scope
	changes *commandBuffer[UUID]
}

// UUIDsOf returns the scope's handle on UUIDs.
func UUIDsOf(s Scope) *UUIDs {
	return handle(s, func(s *scope) *UUIDs {
		s.world.register(reflect.TypeFor[identified](), Sparse)
		return &UUIDs{s, newCommandBuffer(s.world.identify)}
	})
}

// Assign gives e a UUID of version 4 that no other entity holds, unless it has one. It
// is drawn from the world's seed, so a replay gives the same; worlds that must not
// share UUIDs need different seeds.
func (u *UUIDs) Assign(e Entity) { u.Set(e, UUID{}) }

// Set gives e a known UUID, and takes it from any entity that had it. With the
// zero UUID it is Assign.
func (u *UUIDs) Set(e Entity, id UUID) {
	u.scope.mustBeSerial("a method of UUIDs that changes them", "Task.Later")
	u.changes.submit(u.scope, e, id)
}

// Get returns the UUID of e, or the zero UUID.
func (u *UUIDs) Get(e Entity) UUID {
	if v := internalValue[identified](u.scope.world.identified, e); v != nil {
		return v.id
	}
	return UUID{}
}

// Find returns the entity that has a UUID, or the zero Entity.
func (u *UUIDs) Find(id UUID) Entity { return u.scope.world.uuids[id] }

func (w *World) identify(e Entity, wanted *UUID) {
	id := *wanted
	if !w.Alive(e) || id == (UUID{}) && internalValue[identified](w.identified, e) != nil {
		return
	}
	if id == (UUID{}) {
		id = w.unusedUUID()
	}
	w.forgetUUID(e)
	w.forgetUUID(w.uuids[id])
	ensureInternal[identified](w.identified, e).id = id
	w.uuids[id] = e
}

// unusedUUID draws until it has one that no entity holds. The stream repeats after a Reseed,
// and a UUID given to Set may come from a world of the same seed.
func (w *World) unusedUUID() UUID {
	r := &w.stream("ecs.uuid").rand
	for {
		// Random but for the version (4) and variant (binary 10) bits of RFC 9562.
		var id UUID
		binary.BigEndian.PutUint64(id[:], r.Uint64()&^0xf000|0x4000)
		binary.BigEndian.PutUint64(id[8:], r.Uint64()>>2|1<<63)
		if _, taken := w.uuids[id]; !taken {
			return id
		}
	}
}

func (w *World) forgetUUID(e Entity) {
	if v := internalValue[identified](w.identified, e); v != nil {
		delete(w.uuids, v.id)
		w.identified.poolRemove(e)
	}
}

func (w *World) indexUUIDs() {
	clear(w.uuids)
	if w.identified != nil {
		for _, e := range w.identified.members {
			w.uuids[internalValue[identified](w.identified, e).id] = e
		}
	}
}
