package ecs

import "unsafe"

// These get a fast path inlined into its caller, where that makes it up to twice as
// fast, although it is over the compiler's budget: a function literal does not count
// against the function around it, and one that is called once is inlined. One use
// inside another is not. Were that to change, only speed would suffer.

func inline(f func()) { f() }

func inlinePointer(f func() unsafe.Pointer) unsafe.Pointer { return f() }
