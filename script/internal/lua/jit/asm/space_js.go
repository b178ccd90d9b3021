//go:build wasmjit

package asm

import (
	"errors"
	"runtime"
	"unsafe"
)

// The page gives these, by the script of package wasmjit.

//go:wasmimport jit add
//go:noescape
func addModule(start unsafe.Pointer, size uint32) (index uint32)

//go:wasmimport jit remove
func removeModule(index uint32)

//go:wasmimport jit run
//go:noescape
func runModule(context uint64, entry, index uint32) uint32

// Supported says whether this machine can run programs.
func Supported() bool { return true }

// Run runs generated code until it leaves.
func Run(target Target, context unsafe.Pointer) uint32 {
	return runModule(uint64(uintptr(context)), uint32(target), uint32(target>>32))
}

// Space holds programs for one goroutine at a time. Its zero value is empty. Its modules are
// freed with it.
type Space struct {
	modules *[]uint32
	size    int
}

// Add makes a program ready to run, and returns a target for each of its entries. It fails in
// a browser that has no tail calls.
func (s *Space) Add(p *Program, entries []Label) ([]Target, error) {
	module := encodeWasm(p, entries)
	index := addModule(unsafe.Pointer(&module[0]), uint32(len(module)))
	if index == 0 {
		return nil, errors.New("asm: the browser has refused a module")
	}
	if s.modules == nil {
		s.modules = new([]uint32)
		runtime.AddCleanup(s, removeAll, s.modules)
	}
	*s.modules = append(*s.modules, index)
	s.size += len(module)

	targets := make([]Target, len(entries))
	for i := range targets {
		targets[i] = Target(index)<<32 | Target(i)
	}
	return targets, nil
}

func removeAll(modules *[]uint32) {
	for _, index := range *modules {
		removeModule(index)
	}
	*modules = nil
}

// Size returns how many bytes of code have been added.
func (s *Space) Size() int { return s.size }

// Clear frees all programs.
func (s *Space) Clear() {
	if s.modules != nil {
		removeAll(s.modules)
	}
	s.size = 0
}
