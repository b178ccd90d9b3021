package vm

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strconv"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// Error is an error that no script caught.
type Error struct {
	File    string
	Line    int // 0 if it has none
	Message string
	// Traceback has a line for each call, innermost first, each ending in "\n".
	Traceback string
	// Panic is what Go code panicked with, if that was the cause.
	Panic any
}

func (e *Error) Error() string { return Frame{File: e.File, Line: e.Line}.Prefix() + e.Message }

var placed = regexp.MustCompile(`(?s)^([^\n]+?):(\d+): (.*)$`)

// setMessage takes the place from a message that begins with one.
func (e *Error) setMessage(vm *VM, v Value) {
	text, ok := vm.AppendText(nil, v)
	e.Message = string(text)
	if !ok {
		e.Message = fmt.Sprintf("(error object is a %s value)", v.Type())
	}
	if m := placed.FindStringSubmatch(e.Message); m != nil {
		e.File = m[1]
		e.Message = m[3]
		e.Line, _ = strconv.Atoi(m[2])
	}
}

// Builtin is the file name of Lua code that belongs to a library. Its functions pass for
// natives, so that errors are placed in the script that called them.
const Builtin = "[Go]"

// Frame describes a call under way, or a function.
type Frame struct {
	// Function is Nil for a call that a tail call has replaced.
	Function Value
	// Code is nil, File empty and Line 0 unless it is a script's function.
	Code *compile.Function
	File string
	Line int
	// Text is that of its chunk, if a script loaded it from a string.
	Text string
	// Kind and Name say how its caller named it, as in [compile.Operand].
	Kind, Name string
	at         frame // of a call
	registers  int   // how many of the call's are in use
	tails      int   // how many calls it has taken the place of
}

// Prefix returns the place as the start of a message, or nothing.
func (f Frame) Prefix() string {
	if f.Line == 0 {
		return ""
	}
	return f.File + ":" + strconv.Itoa(f.Line) + ": "
}

// Describe returns what is known of a function that need not be running.
func (vm *VM) Describe(f Value) Frame {
	return vm.describe(f.ref(), vm.closure(vm.must(f, tagFunction)).entry)
}

func (vm *VM) describe(f ref, pc address) Frame {
	d := Frame{Function: tagged(tagFunction, f)}
	if vm.closure(f).entry == 0 {
		return d
	}
	if source, at := chunkAt(vm.chunks, pc); source.File != Builtin {
		d.Code = vm.functions[pc/stride]
		d.File = source.File
		d.Text = source.Text
		d.Line = int(source.Code[at].Line)
	}
	return d
}

// frameCost is what describing a call takes from the budget.
const frameCost = 60

// calls yields the calls of a coroutine, or with Nil of the running thread, innermost
// first. The loop must not run Lua or push.
func (vm *VM) calls(co Value) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		f := vm.frame
		top := vm.top
		if co != Nil && co.ref() != vm.running {
			f = vm.parkedFrame(vm.must(co, tagThread))
			top = vm.thread(co.ref()).stack + vm.thread(co.ref()).top
		}
		for ; vm.callee(f) != 0; f = vm.caller(f) {
			vm.fuel -= frameCost
			d := vm.describe(vm.callee(f), f.pc)
			d.at = f
			d.registers = int(max(top, f.base)-f.base) / word
			slot, from := vm.origin(f.base)
			top = slot
			if from&^linkFlags == toHost {
				top -= word // the marker
			}
			tails, _ := vm.tails(f.base)
			d.tails = int(tails)
			if tails == 0 && from&linkSpecial == 0 {
				d.Kind, d.Name = vm.operand(from, int(vm.instruction(from).a))
			}
			if !yield(d) {
				return
			}
		}
	}
}

// Level returns the call that is n out from the running one, and whether there is one.
func (vm *VM) Level(co Value, n int) (Frame, bool) {
	for f := range vm.calls(co) {
		if n == 0 {
			return f, true
		}
		if n > 0 && n <= f.tails {
			return Frame{Function: Nil}, true
		}
		n -= 1 + f.tails
	}
	return Frame{}, false
}

// Place returns the innermost call of a script's function, or the zero Frame.
func (vm *VM) Place() Frame {
	for f := range vm.calls(Nil) {
		if f.Line != 0 {
			return f
		}
	}
	return Frame{}
}

// operand returns what a register stands for at an instruction, if that is known.
func (vm *VM) operand(pc address, register int) (kind, name string) {
	if pc < firstCode {
		return "", ""
	}
	source, at := chunkAt(vm.chunks, pc)
	f := vm.functions[pc/stride]
	at -= f.Start
	first := sort.Search(len(f.Operands), func(i int) bool { return f.Operands[i].At >= at })
	for _, o := range f.Operands[first:] {
		if o.At != at || source.File == Builtin {
			break
		}
		if int(o.Register) == register {
			return o.Kind, o.Name
		}
	}
	return "", ""
}

// typeError raises an error about a value, which it names if it is in that register.
func (vm *VM) typeError(action string, v Value, register int) {
	if kind, name := vm.operand(vm.pc, register); name != "" && *vm.register(uint8(register)) == v {
		vm.Raise("attempt to %s %s '%s' (a %s value)", action, kind, name, v.Type())
	}
	message := fmt.Sprintf("attempt to %s a %s value", action, v.Type())
	if vm.pc == toPCall || vm.pc == toXPCall {
		vm.Throw(vm.String(message)) // no line of Lua is at fault
	}
	vm.Raise("%s", message)
}

// tracedCalls is how many calls a traceback shows at each end of a long stack.
const tracedCalls = 10

// Traceback returns a line for each call of a coroutine, or of the running thread, less the
// innermost few. Each ends in "\n".
func (vm *VM) Traceback(co Value, skip int) []string {
	return shortened(vm.describeCalls(nil, co, skip, 2*tracedCalls+1))
}

func shortened(lines []string) []string {
	if len(lines) > 2*tracedCalls {
		return slices.Replace(lines, tracedCalls, len(lines)-tracedCalls, "\t...\n")
	}
	return lines
}

// describeCalls appends enough lines for shortened. A run of tail calls has so many at most.
func (vm *VM) describeCalls(lines []string, co Value, skip, mostTails int) []string {
	var shown []Frame
	show := func(f Frame, times int) {
		skipped := min(max(skip, 0), times)
		skip -= skipped
		for range min(times-skipped, mostTails) {
			if len(shown) > 2*tracedCalls {
				shown = slices.Delete(shown, tracedCalls, tracedCalls+1)
			}
			shown = append(shown, f)
		}
	}
	for f := range vm.calls(co) {
		if !vm.isPlumbing(f) {
			show(f, 1)
		}
		show(Frame{Function: Nil}, f.tails)
	}
	for _, f := range shown {
		lines = append(lines, "\t"+f.summary()+"\n")
	}
	return lines
}

func (f Frame) summary() string {
	switch {
	case f.Function == Nil:
		return "(tail call): ?"
	case f.Code == nil && f.Name == "":
		return Builtin + ": ?"
	case f.Code == nil:
		return Builtin + ": in function '" + f.Name + "'"
	case f.Name != "":
		return f.Prefix() + "in function '" + f.Name + "'"
	case f.Code.Line == 0:
		return f.Prefix() + "in main chunk"
	}
	return fmt.Sprintf("%sin function <%s:%d>", f.Prefix(), f.File, f.Code.Line)
}

// ChunkOf returns the code of the file that a script's function is in.
func (vm *VM) ChunkOf(f Value) *compile.Chunk {
	chunk, _ := chunkAt(vm.chunks, vm.closure(vm.must(f, tagFunction)).entry)
	return chunk
}
