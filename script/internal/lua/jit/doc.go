// Package jit compiles a Lua function to machine code, for the cases that it has been seen
// to meet. The machine records those in a [Function], and calls [Compile]; package asm has
// the back ends.
//
// # Exits
//
// Generated code does only what is usual. A guard that fails is an exit: the code stores the
// state that the interpreter would have had before the instruction, and returns to Go, where
// the interpreter runs it. So no instruction changes anything until its guards have passed,
// each slow path is written once, and whenever Go runs the heap is as the interpreter would
// have left it. The budget is charged at the same places, too.
//
// The interpreter comes back at an entry: the start of a function or a loop, and after a call
// or an instruction that often exits.
//
// # Values
//
// The compiler walks the bytecode in order, and knows of each Lua register its type, the
// CPU's registers that hold it, and whether the stack has it yet (values.go). Where paths meet,
// what they have in common is kept (joins.go). A loop is compiled twice: the first pass finds what is known
// at its end, and the second makes that so at its start (flow.go).
//
// A small function is compiled in the place of its call. Its frame lies where the interpreter
// would put it, so an exit needs to rebuild nothing. Other calls and returns are jumps, through
// a table of [Targets].
//
// # Restores
//
// The code holds no address in the heap. It reads strings and inline caches from the machine's
// instructions, and checks a field's key at the slot where it was seen. So it outlasts
// collections and restores, and is dropped only when other bytecode takes its place.
package jit
