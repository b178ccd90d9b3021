package script

import (
	"errors"

	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// heap is the state of Lua as a part of the world: an [ecs.Subsystem]. It outlasts programs.
type heap struct {
	// program has the machine. It is nil until one is ready, and while prefabs are made.
	program *program
	// news says that the state has been put back under other code, until the scripts have
	// heard of it, and names what could not come back.
	news vm.Outcome
}

func (*heap) StableName() string { return "script.heap" }

// heapCopy is one copy of the heap.
type heapCopy struct {
	vm.Snapshot
	// filled is false for a world that has no heap, as from a save of format 1.
	filled bool
	news   vm.Outcome
	origin *bind.Codec // which it was taken from; nil if it was decoded
}

func (h *heap) Snapshot(dst *heapCopy) {
	if h.program == nil {
		*dst = heapCopy{filled: true}
		return
	}
	h.program.VM.Snapshot(&dst.Snapshot)
	dst.filled = true
	dst.news = h.news
	dst.origin = h.program.Codec
}

func (h *heap) Restore(src *heapCopy) {
	p := h.program
	if p == nil {
		return
	}
	outcome := vm.Outcome{Changed: true}
	if src.filled {
		outcome = p.VM.Restore(&src.Snapshot)
		p.Restored()
	} else {
		p.editHeap((*program).forgetWorld)
	}
	h.news = src.news
	if outcome.Changed {
		h.news = outcome
	}
	if src.origin != p.Codec {
		p.ownAllTables()
	}
}

// forgetWorld is for a save that has no heap. The games that wrote those counted on their
// variables to stay as they were, and on their coroutines to end.
func (p *program) forgetWorld() {
	p.ReleaseEvery()
	for _, root := range []string{"tasks", "awaited"} {
		p.VM.SetField(p.VM.Registry(), root, p.VM.NewTable(0))
	}
}

// requireAgain runs a module that a tick had required, as a part of the top level.
func (p *program) requireAgain(module string) error {
	p.Restored()
	p.rand = p.loadRand
	return p.do(bind.Loading, func(p *program) {
		p.invoke(p.VM.GetField(p.VM.Globals(), "require"), p.VM.String(module))
	})
}

func (*heap) Bytes(copied *heapCopy) int { return copied.Bytes() }

// idle reports whether there is a machine that can be read. One that runs cannot, as in shoal.dump.
func (h *heap) idle() bool { return h.program != nil && h.program.depth == 0 }

func (h *heap) Hash() uint64 {
	if !h.idle() {
		return 0
	}
	return h.program.VM.Hash()
}

// HashData covers shoal.state and the tables of entities, with all that they lead to.
func (h *heap) HashData() uint64 {
	if !h.idle() {
		return 0
	}
	return h.program.VM.HashData("tables")
}

func (h *heap) Encode() []byte {
	if !h.idle() {
		return nil
	}
	return h.program.VM.Encode()
}

func (h *heap) Decode(dst *heapCopy, data []byte) error {
	if h.program == nil {
		return errors.New("the scripts are not running")
	}
	dst.filled = true
	return h.program.VM.Decode(&dst.Snapshot, data)
}

// takeOver makes the heap that of a prepared program, with the state of the one before.
func (h *heap) takeOver(p *program) {
	if old := h.program; old != nil {
		if outcome := p.VM.Inherit(old.VM); len(outcome.Lost) > 0 {
			h.news = outcome
		}
		p.Restored()
	}
	h.program = p
	p.ownAllTables()
}
