package ecs_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/shoal/shoal/ecs"
)

// Arena is a toy subsystem: records of four bytes, in memory of its own.
type Arena struct {
	memory   []byte
	restores int
}

func (a *Arena) Alloc(b byte) { a.memory = append(a.memory, b, b, b, b) }

func (a *Arena) Snapshot(dst *[]byte)     { *dst = append((*dst)[:0], a.memory...) }
func (a *Arena) Bytes(copied *[]byte) int { return cap(*copied) }
func (a *Arena) Hash() uint64 {
	return uint64(len(a.memory))<<32 | uint64(crc32.ChecksumIEEE(a.memory))
}
func (a *Arena) Encode() []byte { return slices.Clone(a.memory) }

func (a *Arena) Restore(src *[]byte) {
	a.memory = append(a.memory[:0], *src...)
	a.restores++
}

func (a *Arena) Decode(dst *[]byte, data []byte) error {
	if len(data)%4 != 0 {
		return errors.New("a record is cut short")
	}
	*dst = data
	return nil
}

func ExampleProvideSubsystem() {
	w := ecs.NewWorld()

	ecs.ProvideSubsystem(w, new(Arena))
	arena := ecs.ResourceOf[Arena](w) // from a set-up, this declares a write

	var empty ecs.Snapshot
	w.Snapshot(&empty)
	arena.Alloc(7)
	fmt.Printf("%d\n", arena.memory)
	w.Restore(&empty)
	fmt.Printf("%d\n", arena.memory)
	// Output:
	// [7 7 7 7]
	// []
}
