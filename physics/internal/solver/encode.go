package solver

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// format is the first byte of an encoded state. After it come the bodies, the contacts and
// the joints: each a count, and then the records by rising key.
const format = 1

// Encode sorts the records, and returns them for a save.
func (st *State) Encode() []byte {
	if st.isEmpty() {
		return nil
	}
	w := wire.Writer{format}
	writeRecords(&w, st.bodies, compareBodies)
	writeRecords(&w, st.contacts, compareContacts)
	writeRecords(&w, st.joints, compareJoints)
	return w
}

// Decode undoes Encode, and refuses records that no step could have left.
func (st *State) Decode(data []byte) error {
	r := wire.Reader{Data: data}
	if version := r.Byte(); version != format {
		return fmt.Errorf("its rigid bodies are in format %d, and this engine reads format %d", version, format)
	}
	st.bodies = readRecords(&r, compareBodies, (*bodyRecord).isValid)
	st.contacts = readRecords(&r, compareContacts, (*contactRecord).isValid)
	st.joints = readRecords(&r, compareJoints, (*jointRecord).isValid)
	return r.End()
}

func writeRecords[T any](w *wire.Writer, records []T, compare func(a, b T) int) {
	slices.SortFunc(records, compare)
	w.Len(len(records))
	*w = append(*w, bytesOf(records)...)
}

func readRecords[T any](r *wire.Reader, compare func(a, b T) int, isValid func(*T) bool) []T {
	records := make([]T, r.Count(int(unsafe.Sizeof(*new(T)))))
	r.Data = r.Data[copy(bytesOf(records), r.Data):]
	for i := range records {
		r.Check(isValid(&records[i]) && (i == 0 || compare(records[i-1], records[i]) < 0))
	}
	return records
}

func compareBodies(a, b bodyRecord) int { return cmp.Compare(a.Entity.Bits(), b.Entity.Bits()) }

func compareJoints(a, b jointRecord) int {
	return cmp.Or(cmp.Compare(a.Key.Entity.Bits(), b.Key.Entity.Bits()), cmp.Compare(a.Key.Kind, b.Key.Kind))
}

func compareContacts(a, b contactRecord) int {
	if order := compareKeys(a.A, b.A); order != 0 {
		return order
	}
	return compareKeys(a.B, b.B)
}

func compareKeys(a, b shapeKey) int {
	return cmp.Or(cmp.Compare(a.Entity.Bits(), b.Entity.Bits()), cmp.Compare(a.Part, b.Part), cmp.Compare(a.Layer, b.Layer))
}

func isEntity(e ecs.Entity) bool { return ecs.EntityFromBits(e.Bits()) != ecs.Entity{} }

// within reports whether no number is NaN, or larger than a limit.
func within(limit float32, numbers ...float32) bool {
	return !slices.ContainsFunc(numbers, func(x float32) bool { return !(geom.Abs(x) <= limit) })
}

// maxImpulse is beyond that of the heaviest body at the highest speed.
const maxImpulse = 1e25

func (r *bodyRecord) isValid() bool { return isEntity(r.Entity) && within(kernel.Far, r.RestTime) }

func (r *contactRecord) isValid() bool {
	m, p := &r.Manifold, &r.Impulses
	return isEntity(r.A.Entity) && isEntity(r.B.Entity) && r.Flags&^stateFlags == 0 && r.Flags&touching != 0 &&
		within(2, m.Normal.X, m.Normal.Y) && within(kernel.Far, m.Gap[0], m.Gap[1], m.Point.X, m.Point.Y, m.Span, m.Least) &&
		within(maxImpulse, p.Normal[0], p.Normal[1], p.Tangent, p.Total)
}

func (r *jointRecord) isValid() bool {
	for _, axis := range r.Axes {
		if !within(maxImpulse, axis.Spring, axis.Motor, axis.Limit) {
			return false
		}
	}
	return isEntity(r.Key.Entity) && r.Key.Kind < JointKinds && within(maxImpulse, r.Pin.X, r.Pin.Y)
}
