package ecs

import (
	"unsafe"

	"github.com/shoal/shoal/internal/cpu"
)

// lanes describes four words of a node. In node i, each is the entity if its mask
// is set, and else first + i*step.
type lanes struct{ first, step, entity [4]uintptr }

// writeNodesAVX2 writes those four words of n nodes, which lie size bytes apart, and moves
// words.first past them.
//
//go:noescape
func writeNodesAVX2(dst unsafe.Pointer, size uintptr, words *lanes, entities *Entity, n int)

// fillRows is fillRowsGo, four words at a time. Where a node's size is not a
// multiple of that, the last lanes spill zeros into the next node, or the room
// after the batch. So they are written first, and the rest over them.
//
// words is kept from batch to batch, so that a small node's are set up once a chunk.
func (q *selection) fillRows(batch unsafe.Pointer, size uintptr, words *lanes, k *chunk, row int, entities []Entity) {
	n := len(entities)
	paired := size == 16 && q.entity < 0 && n == nodeBatch
	switch {
	case !cpu.AVX2():
		q.fillRowsGo(batch, size, k, row, entities)
	case paired:
		// A node of two pointers: write two nodes with each store.
		if row == 0 {
			a, stepA := q.fields[0].addressAt(k, 0)
			b, stepB := q.fields[1].addressAt(k, 0)
			words.first = [...]uintptr{a, b, a + stepA, b + stepB}
			words.step = [...]uintptr{2 * stepA, 2 * stepB, 2 * stepA, 2 * stepB}
		}
		writeNodesAVX2(batch, 2*size, words, &entities[0], n/2)
	case size > 0 && size <= 32 && row > 0 && n == nodeBatch:
		// A node that fits the lanes: they are still set from the chunk's last batch.
		writeNodesAVX2(batch, size, words, &entities[0], n)
	default:
		// Any node: one pass for each 32 bytes of it, from the last to the first.
		i := len(q.fields) - 1
		for offset := int(size+31)&^31 - 32; offset >= 0; offset -= 32 {
			*words = lanes{}
			for ; i >= 0 && int(q.fields[i].offset) >= offset; i-- {
				f := &q.fields[i]
				words.first[f.offset/8%4], words.step[f.offset/8%4] = f.addressAt(k, row)
			}
			if q.entity&^31 == offset {
				words.entity[q.entity/8%4] = ^uintptr(0)
			}
			writeNodesAVX2(unsafe.Add(batch, offset), size, words, &entities[0], n)
		}
	}
}
