//go:build !amd64

package ecs

import "unsafe"

type lanes struct{}

func (q *selection) fillRows(batch unsafe.Pointer, size uintptr, _ *lanes, k *chunk, row int, entities []Entity) {
	q.fillRowsGo(batch, size, k, row, entities)
}
