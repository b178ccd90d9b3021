//go:build !(amd64 && (linux || windows)) && !(js && wasmjit)

package asm

import (
	"errors"
	"unsafe"
)

// Supported says whether this machine can run programs.
func Supported() bool { return false }

// Run is never called here, since there are no targets.
func Run(Target, unsafe.Pointer) uint32 { panic("asm: there is no back end for this machine") }

// Space holds no programs here.
type Space struct{}

// Add fails.
func (*Space) Add(*Program, []Label) ([]Target, error) { return nil, errors.ErrUnsupported }

// Size returns zero.
func (*Space) Size() int { return 0 }

// Clear does nothing.
func (*Space) Clear() {}
