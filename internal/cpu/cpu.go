// Package cpu says which kernels this machine can run, and when to use a second core.
package cpu

import "golang.org/x/sys/cpu"

// AVX2 reports whether the AVX2 kernels may run. GODEBUG=cpu.avx2=off in the
// environment turns them off, which is how tests reach the pure Go twins.
func AVX2() bool { return cpu.X86.HasAVX2 }
