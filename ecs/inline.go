package ecs

import "unsafe"

// These wrappers get a fast path inlined into its caller although it is over the
// compiler's budget, which makes it up to twice as fast. They rely on two rules of the
// compiler: the body of a function literal does not count against the function around
// it, and a literal that is called once has a far larger budget. They do not nest: the
// inner one stays a call. If those rules change, only speed suffers.

func inline(f func()) { f() }

func inlinePointer(f func() unsafe.Pointer) unsafe.Pointer { return f() }
