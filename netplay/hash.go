package netplay

import (
	"encoding/binary"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// Hash returns a hash of the world's replicated state, quantized, and without what
// is [OwnerOnly]. A client that has caught up, and sees everything, has the server's.
// In a rollback match it is that of the whole world. Call it between ticks. It is 0
// for a game that does not use [Plugin].
func Hash(w *ecs.World) (sum uint64) {
	if !ecs.HasResource[match](w) {
		return 0
	}
	m := ecs.ResourceOf[match](w)
	if m.session.Rollback {
		return w.Hash()
	}
	m.relations.forgetSiblings()
	replicated, locals, tree := ecs.ReaderOf[Replicated](w), ecs.ReaderOf[motion.Local](w), ecs.TreeOf(w)

	// Entities are hashed by the server's handles, and the parts are summed, so that
	// neither a client's own handles nor its order of iteration matter.
	onServer := func(e ecs.Entity) ecs.Entity {
		if !replicated.Has(e) {
			return ecs.Entity{}
		}
		if m.client != nil {
			return m.client.toServer(e)
		}
		return e
	}
	add := func(e ecs.Entity, storage storage) {
		followsParent := locals.Has(e) && replicated.Has(tree.Parent(e))
		for _, k := range m.kinds {
			if k.storage != storage || k.ownerOnly || followsParent && isInherited(k) {
				continue
			}
			v := k.read(e)
			if !v.Exists() {
				continue
			}
			k.layout.Load(k.scratch, v, onServer)
			k.layout.Quantize(k.scratch, k.scratch, k.step)
			var data wire.Writer
			data.Uint(onServer(e).Bits())
			data = append(data, k.name...)
			k.layout.WriteDelta(&data, make([]delta.Cell, len(k.scratch)), k.scratch)
			sum += xxh3.Hash(data)
		}
		sum += xxh3.Hash(binary.AppendUvarint(nil, onServer(e).Bits()))
	}
	for n := range ecs.NodesOf[entityNode](w, ecs.With[Replicated]()).All() {
		add(n.Entity, onEntity)
	}
	add(ecs.Entity{}, inWorld)
	return sum
}

// isInherited reports whether each end works a kind out for a child that has a
// [motion.Local]: a client from the parent's rounded values.
func isInherited(k *kind) bool {
	return k.typ == reflect.TypeFor[motion.Position]() || k.typ == reflect.TypeFor[motion.Rotation]() || k.typ == reflect.TypeFor[motion.Scale]()
}
