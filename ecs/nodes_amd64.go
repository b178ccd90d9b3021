package ecs

import (
	"unsafe"

	"github.com/shoal/shoal/internal/cpu"
)

// lanes describes four words of a node. In node i, each is
// first + i*step, ORed with the entity ANDed with its mask.
type lanes struct{ first, step, entity [4]uintptr }

// spread writes those four words of n nodes, which lie size bytes apart.
//
//go:noescape
func spread(dst unsafe.Pointer, size uintptr, words *lanes, entities *Entity, n int)

// fillRows is fillRowsGo, four words at a time. Where a node's size is not a
// multiple of that, the last lanes spill zeros into the next node, or the room
// after the batch. So they are written first, and the rest over them.
func (q *selection) fillRows(batch unsafe.Pointer, size uintptr, k *chunk, row int, entities []Entity) {
	if !cpu.AVX2() {
		q.fillRowsGo(batch, size, k, row, entities)
		return
	}
	if n := len(entities); size == 16 && q.entity < 0 && n%2 == 0 { // two nodes fill the lanes
		a, stepA := q.fields[0].run(k, row)
		b, stepB := q.fields[1].run(k, row)
		words := lanes{first: [...]uintptr{a, b, a + stepA, b + stepB}, step: [...]uintptr{2 * stepA, 2 * stepB, 2 * stepA, 2 * stepB}}
		spread(batch, 2*size, &words, &entities[0], n/2)
		return
	}
	i := len(q.fields) - 1
	for offset := int(size+31)&^31 - 32; offset >= 0; offset -= 32 {
		var words lanes
		for ; i >= 0 && int(q.fields[i].offset) >= offset; i-- {
			f := &q.fields[i]
			words.first[f.offset/8%4], words.step[f.offset/8%4] = f.run(k, row)
		}
		if q.entity&^31 == offset {
			words.entity[q.entity/8%4] = ^uintptr(0)
		}
		spread(unsafe.Add(batch, offset), size, &words, &entities[0], len(entities))
	}
}
