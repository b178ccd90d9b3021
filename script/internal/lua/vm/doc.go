// Package vm runs Lua bytecode in a heap that can be copied and hashed.
//
// For a host: [New], [VM.Load] and [VM.Try] run code; [VM.Register] adds a [Native];
// [Entity], [View] and [Host] show it the world; [VM.Snapshot], [VM.Restore] and [VM.Hash]
// make it part of that world.
//
// # The heap
//
// One arena with no Go pointers holds strings, tables, shapes, closures, cells, userdata and
// the stacks of coroutines (layout.go). With the struct state and the collector's bitmap, it
// is the whole machine. Code, inline caches and natives are outside, and are only a cache:
// a restore writes the instructions again from their immutable chunks.
//
// Allocation never collects. It bumps through holes, grows the arena if it must, and asks for
// a collection at the next safepoint: the start of a function, or of a loop's body. So Go
// code may hold values freely until it calls Lua. At a safepoint, and in every frame below,
// the registers under an instruction's top hold values and the rest are dead. The collector
// marks a bitmap, and moves nothing.
//
// # What a script can see
//
// Two runs of a game may differ in addresses, garbage, shapes and the times of collections:
// one was loaded from a save, or drew more frames, or compiled its code. So no script may see
// any of those, and [VM.Hash] walks what can be reached instead of reading the arena's bytes.
//
//   - Each object has a serial number, which stands for its address in tostring and the hash.
//   - Keys are traversed in the order that they were first set, whatever the shape.
//   - A collection for want of memory treats weak references as strong. Weak tables are
//     cleared only when the serial number reaches weakDue, which is then set from the count
//     of live objects, or when a script asks.
//   - The budget is charged by bytecode and by natives, never by a miss or a collection.
//   - The heap's limit is the exception: when it is noticed depends on garbage.
//
// To behave the same, a decoded heap needs the serial numbers, weakDue, gone, each list's
// capacity, and each table's keys with those that have no value, since loops hold cursors among them.
//
// # Calls
//
// Go's stack holds no Lua state but for calls from Go (protect.go), across which nothing can
// yield. A metamethod, an iterator or a pcall is a frame like any other (call.go), whose link
// names the instruction to finish when it returns. Coroutines switch within one loop. A local
// that is captured lives in a cell, so there are no open upvalues.
//
// run.go has the usual case of each instruction. step.go has the whole meaning of each that can
// fail, allocate or call, and works only on the machine's fields, so any tier can call it.
// driver.go passes control between the interpreter and the code of package jit, and tier.go
// decides what to compile. hook.go steps a thread that has a hook. Whenever Go runs, the
// machine is as the interpreter would have left it.
//
// # Frames, saves and changed code
//
// [VM.Settle] keeps the heap that the top level left, as the baseline. After that:
//
//   - Between [VM.EnterFrame] and [VM.EnterTick], each write to an object of the world calls
//     touch first, which forks it (fork.go).
//   - [VM.Encode] writes the baseline and the heap as images, which name their code (image.go).
//   - [VM.Restore] links an image to today's code (link.go), checks its coroutines against
//     that (verify.go), and builds it. If another version of the top level made it, the two
//     baselines are matched by name first (match.go), and what ticks changed is carried from
//     one to the other (merge.go).
//
// # Tools
//
// A [Debugger] (tools.go) and a [Profiler] (sampler.go) follow a machine, and [VM.Look] runs
// code in it that leaves no trace (look.go).
package vm
