package solver

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// State is a copy of a solver's records, in no order. The zero value is empty.
type State struct {
	bodies   []bodyRecord
	contacts []contactRecord
	joints   []jointRecord
}

// Records are hashed and saved as they lie in memory, so they have no padding. A change to
// one is a change to the format of saves.

type bodyRecord struct {
	Entity ecs.Entity
	// These three are zero while it is awake.
	Island                   ecs.Entity
	Checksum, GroundChecksum uint64
	RestTime                 float32
	_                        uint32
}

// contactRecord is a contact that is touching.
type contactRecord struct {
	A, B     shapeKey
	Manifold kernel.Manifold
	Impulses kernel.Impulses
	Flags    uint64
}

type jointRecord struct {
	Key    JointKey
	A, B   ecs.Entity
	Digest uint64
	Pin    vec
	Axes   [3]kernel.AxisImpulses
	_      uint32
}

// bytesOf returns the memory of values that hold no pointers and no padding. Every CPU that
// the engine runs on is little-endian.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(*new(T)))
}

// digest returns the hash of such a value.
func digest[T any](value *T) uint64 { return xxh3.Hash(bytesOf(unsafe.Slice(value, 1))) }

func (st *State) isEmpty() bool { return len(st.bodies)+len(st.contacts)+len(st.joints) == 0 }

func (st *State) set(from *State) {
	st.bodies = append(st.bodies[:0], from.bodies...)
	st.contacts = append(st.contacts[:0], from.contacts...)
	st.joints = append(st.joints[:0], from.joints...)
}

// Bytes returns how much memory a copy holds.
func (st *State) Bytes() int {
	return len(bytesOf(st.bodies)) + len(bytesOf(st.contacts)) + len(bytesOf(st.joints))
}

// Hash returns a hash of the records that does not depend on their order, or 0 for none.
func (st *State) Hash() uint64 { return sumOf(st.bodies) + sumOf(st.contacts) + sumOf(st.joints) }

func sumOf[T any](records []T) (sum uint64) {
	for i := range records {
		sum += digest(&records[i])
	}
	return sum
}

func (s *Solver) bodyRecordOf(row int32) bodyRecord {
	r := s.bodies[row].record
	r.RestTime = s.t.Bodies[row].RestTime
	return r
}

func (s *Solver) appendContactRecord(dst []contactRecord, c *kernel.Contact) []contactRecord {
	if len(dst) == cap(dst) {
		dst = append(dst, contactRecord{})[:len(dst)]
	}
	dst = dst[:len(dst)+1] // filled in place, which is twice as fast as appending a value
	r := &dst[len(dst)-1]
	r.A, r.B = s.keys[c.ShapeA], s.keys[c.ShapeB]
	r.Manifold = c.Manifold
	r.Impulses = c.Impulses
	r.Flags = uint64(c.Flags & stateFlags)
	return dst
}

func (s *Solver) jointRecordOf(j *joint) jointRecord {
	r := jointRecord{Key: j.key, A: j.a, B: j.b, Digest: j.digest}
	if j.pin != 0 {
		r.Pin = s.t.Pins[j.pin].Impulse
	}
	for i := 0; i < len(j.axes) && j.axes[i] != 0; i++ {
		r.Axes[i] = s.t.Axes[j.axes[i]].Impulses
	}
	return r
}

func (s *Solver) setImpulses(j *joint, r *jointRecord) {
	if j.pin != 0 {
		s.t.Pins[j.pin].Impulse = r.Pin
	}
	for i := 0; i < len(j.axes) && j.axes[i] != 0; i++ {
		s.t.Axes[j.axes[i]].Impulses = r.Axes[i]
	}
}

// Snapshot copies the records into dst, and reuses its memory.
func (s *Solver) Snapshot(dst *State) {
	dst.set(&s.stash)
	for row := range s.bodies {
		if s.bodies[row].known {
			dst.bodies = append(dst.bodies, s.bodyRecordOf(int32(row)))
		}
	}
	for _, contacts := range s.allContacts() {
		for i := range contacts {
			if contacts[i].Flags&touching != 0 {
				dst.contacts = s.appendContactRecord(dst.contacts, &contacts[i])
			}
		}
	}
	for i := range s.joints {
		if s.joints[i].known {
			dst.joints = append(dst.joints, s.jointRecordOf(&s.joints[i]))
		}
	}
}

// Restore replaces the records. The caches stay, so that going back a few steps is cheap.
func (s *Solver) Restore(src *State) {
	s.purge()
	s.stash.set(src)

	// Every body, contact and joint gives up its record. The next step recalls them from the stash.
	s.newBodies = s.newBodies[:0]
	for row := range s.Bodies() {
		b := &s.bodies[row]
		b.record = bodyRecord{Entity: b.record.Entity}
		b.known = false
		s.t.Bodies[row].RestTime = 0
		s.t.Travel[row] = kernel.Motion{}
		s.newBodies = append(s.newBodies, row)
	}
	clear(s.asleep)
	clear(s.colors)
	clear(s.members)
	s.awakeStale = true

	s.t.Contacts = append(s.t.Contacts, s.dormant...)
	s.dormant = s.dormant[:0]
	for i := range s.t.Contacts {
		c := &s.t.Contacts[i]
		c.Flags &^= stateFlags
		c.Impulses = kernel.Impulses{}
	}
	s.lanesStale = true
	clear(s.counts)
	for i := range src.contacts {
		if r := &src.contacts[i]; r.Flags&reported != 0 && isPlural(r.A, r.B) {
			s.counts[pairOf(r.A.Entity, r.B.Entity)]++
		}
	}

	s.newJoints = s.newJoints[:0]
	for row := range s.joints {
		if j := &s.joints[row]; j.key != (JointKey{}) {
			j.known = false
			s.setImpulses(j, &jointRecord{})
			s.newJoints = append(s.newJoints, int32(row))
		}
	}
}
