//go:build !amd64

package ecs

import "unsafe"

func (q *selection) fillRows(batch unsafe.Pointer, size uintptr, k *chunk, row int, entities []Entity) {
	q.fillRowsGo(batch, size, k, row, entities)
}
