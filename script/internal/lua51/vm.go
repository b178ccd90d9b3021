// Package lua51 makes gopher-lua behave as Lua 5.1 does, and the same on every
// machine.
//
// Gopher-lua gives the parser, the compiler and the interpreter. Each kind of
// fault in them is mended in one place:
//
//   - What it compiles or computes wrongly is rewritten in the syntax tree (rewrite.go).
//   - An error spoils the thread that it is raised on, so each protected call has a
//     thread of its own (this file).
//   - It has no hooks, so the loop that counts instructions is ours (loop.go).
//   - Its messages are reworded, with the names of variables (errors.go).
//   - Its libraries are not opened. Those here have no clock, files or addresses.
package lua51

import (
	"context"
	"fmt"
	"io"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/geom"
)

const (
	mostFrames          = 16384 // calls deep, on one thread
	mostCoroutineFrames = 4096
	mostNested          = 200 // protected calls and coroutines inside each other
	mostValues          = 1 << 20
	// mostArrayKey is where a table's array part ends. Gopher-lua pads an array up
	// to any key below this, so it bounds what one assignment can cost.
	mostArrayKey = 1 << 18
)

// boundArrays sets a variable of gopher-lua's, which has no option for it.
var boundArrays = sync.OnceFunc(func() { lua.MaxArrayIndex = mostArrayKey })

// Config is what a VM has of the world outside it.
type Config struct {
	// Output is where print writes.
	Output io.Writer
	// Read returns a file, for require, dofile and loadfile.
	Read func(name string) ([]byte, error)
	// Rand returns the numbers that math.random draws from just now.
	Rand func() *geom.Rand
	// Budget is how many instructions one outermost [VM.Do] may run.
	Budget int
	// Resumed, if set, is told the function of each coroutine that is resumed.
	Resumed func(body *lua.LFunction)
}

// VM is one Lua universe, for one goroutine at a time.
type VM struct {
	// Globals is _G.
	Globals *lua.LTable

	config    Config
	root      *lua.LState // never runs: it makes the threads that do
	running   *thread
	idle      []*thread
	left      int // of the budget
	stockLoop func(*lua.LState, *frame)
	operators map[lua.LValue]lua.LValue
	serials   serials
	numbers   []lua.LNumber

	coroutineBody *lua.LFunction
	rawCreate     lua.LGFunction
	rawResume     lua.LGFunction
}

// thread is what is kept beside each LState. It is that state's context, to be found by.
type thread struct {
	context.Context
	vm     *VM
	state  *lua.LState
	caller *thread // while it runs
	depth  int

	coroutine, started bool
	body               lua.LValue
	wanted             int    // how many values the yield that it waits in must return
	trace              string // of the error that ended the coroutine
}

func (vm *VM) overBudget() string {
	return fmt.Sprintf("stopped after %d instructions: is this loop endless?", vm.config.Budget)
}

func threadOf(l *lua.LState) *thread { return l.Context().(*thread) }

// New returns a VM with the standard libraries.
func New(config Config) *VM {
	boundArrays()
	root := lua.NewState(lua.Options{
		SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: 8,
		RegistrySize: 128, RegistryGrowStep: 2048, RegistryMaxSize: mostValues,
	})
	root.G.MainThread, root.G.CurrentThread = root, root
	vm := &VM{Globals: root.G.Global, config: config, root: root, stockLoop: headOf(root).mainLoop}
	vm.openOperators()
	vm.openBase()
	vm.openLoading()
	vm.openCoroutine()
	vm.openTable()
	vm.openString()
	vm.openMath()
	vm.openDebug()
	return vm
}

// Function makes a Lua function of a Go one.
func (vm *VM) Function(fn lua.LGFunction) *lua.LFunction { return vm.root.NewFunction(fn) }

// NewTable returns an empty table with room for a list and for named fields.
func (vm *VM) NewTable(list, fields int) *lua.LTable { return vm.root.CreateTable(list, fields) }

// Charge counts work that Go did for a script against the budget, in instructions.
func (vm *VM) Charge(instructions int) { vm.left -= instructions }

// Do runs body, which may call Lua through l and raise errors. Its error is an
// [*Error]. The outermost Do starts a new budget.
func (vm *VM) Do(body func(l *lua.LState)) error {
	if vm.running == nil {
		vm.left = vm.config.Budget
	}
	t := vm.borrow()
	if failure := vm.protect(t, body); failure != nil {
		return vm.report(t, failure)
	}
	vm.giveBack(t)
	return nil
}

// borrow returns a thread for one protected call. After an error it is not given
// back: its stack stays as it was, for the traceback and for closures made on it.
func (vm *VM) borrow() *thread {
	if n := len(vm.idle) - 1; n >= 0 {
		t := vm.idle[n]
		vm.idle = vm.idle[:n]
		return t
	}
	vm.root.Options.CallStackSize = mostFrames
	l, _ := vm.root.NewThread()
	return vm.adopt(l)
}

func (vm *VM) giveBack(t *thread) {
	t.state.SetTop(0)
	t.caller = nil
	vm.idle = append(vm.idle, t)
}

func (vm *VM) adopt(l *lua.LState) *thread {
	t := &thread{Context: context.Background(), vm: vm, state: l}
	l.SetContext(t)
	l.Panic, headOf(l).mainLoop = reword, vm.interpret
	return t
}

// enter makes t the running thread.
func (vm *VM) enter(t *thread) {
	t.caller, t.depth = vm.running, 0
	if t.caller != nil {
		if t.depth = t.caller.depth + 1; t.depth > mostNested {
			Raise(t.caller.state, "stack overflow")
		}
	}
	vm.running = t
}

func (vm *VM) protect(t *thread, body func(*lua.LState)) (failure *lua.ApiError) {
	vm.enter(t)
	defer func() {
		vm.running = t.caller
		switch r := recover().(type) {
		case nil:
		case *lua.ApiError:
			failure = r
		default:
			failure = &lua.ApiError{Object: lua.LString(Where(t.state) + plainPanic(fmt.Sprint(r)))}
		}
	}()
	body(t.state)
	return nil
}

// entry is one function of a library.
type entry struct {
	name string
	fn   lua.LGFunction
}

// library adds functions, in their order, to the global table of a name.
func (vm *VM) library(name string, entries ...entry) *lua.LTable {
	t, ok := vm.Globals.RawGetString(name).(*lua.LTable)
	if !ok {
		t = vm.NewTable(0, len(entries))
		vm.Globals.RawSetString(name, t)
	}
	for _, e := range entries {
		t.RawSetString(e.name, vm.Function(e.fn))
	}
	return t
}

// Return pushes the results of a Go function, and returns how many they are.
func Return(l *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		l.Push(v)
	}
	return len(values)
}
