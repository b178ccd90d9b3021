//go:build linux || windows

package asm

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Supported says whether this machine can run programs.
func Supported() bool { return cpu.X86.HasAVX && cpu.X86.HasBMI2 }

// Run runs generated code until it leaves. Go cannot stop the goroutine meanwhile, so that
// must be soon.
//
//go:noescape
func Run(target Target, context unsafe.Pointer) uint32

// blockSize is how much address space is mapped at once. Only pages that are written take memory.
const blockSize = 64 << 10

// Space holds programs for one goroutine at a time. Its zero value is empty, and maps nothing.
// Its memory is freed with it.
type Space struct {
	blocks *[][]byte
	used   int // of the last block
	size   int
}

// Add makes a program ready to run, and returns a target for each of its entries. It fails
// if the system refuses generated code, and then no target of the space may be run.
func (s *Space) Add(p *Program, entries []Label) ([]Target, error) {
	code, offsets := encodeX86(p, entries)
	block, err := s.blockFor(len(code))
	if err != nil {
		return nil, fmt.Errorf("asm: mapping memory: %w", err)
	}

	// No page is ever writable and executable at once.
	start := s.used
	pages := block[start&^(os.Getpagesize()-1) : start+len(code)]
	if err := makeWritable(pages); err != nil {
		return nil, fmt.Errorf("asm: writing code: %w", err)
	}
	copy(block[start:], code)
	if err := makeExecutable(pages); err != nil {
		return nil, fmt.Errorf("asm: making code executable: %w", err)
	}
	const line = 64
	s.used += (len(code) + line - 1) &^ (line - 1)
	s.size += len(code)

	targets := make([]Target, len(offsets))
	for i, offset := range offsets {
		targets[i] = Target(uintptr(unsafe.Pointer(&block[start+offset])))
	}
	return targets, nil
}

// blockFor returns a block with room for so many bytes after those used.
func (s *Space) blockFor(size int) ([]byte, error) {
	if s.blocks == nil {
		s.blocks = new([][]byte)
		runtime.AddCleanup(s, unmapAll, s.blocks)
	}
	if n := len(*s.blocks); n > 0 && s.used+size <= len((*s.blocks)[n-1]) {
		return (*s.blocks)[n-1], nil
	}
	block, err := mapBlock((size + blockSize - 1) &^ (blockSize - 1))
	if err != nil {
		return nil, err
	}
	*s.blocks = append(*s.blocks, block)
	s.used = 0
	return block, nil
}

func unmapAll(blocks *[][]byte) {
	for _, block := range *blocks {
		_ = unmapBlock(block) // it fails only for memory that is not mapped
	}
	*blocks = nil
}

// Size returns how many bytes of code have been added.
func (s *Space) Size() int { return s.size }

// Clear frees all programs.
func (s *Space) Clear() {
	if s.blocks != nil {
		unmapAll(s.blocks)
	}
	s.size = 0
}
