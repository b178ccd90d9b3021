// Package lib has Lua's standard libraries, which give the same results on every CPU. Start
// at [Open]. What calls back into scripts often, or must let them yield, is in prelude.lua.
package lib

import (
	_ "embed"
	"fmt"
	"io/fs"
	"sync"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

var (
	//go:embed prelude.lua
	prelude string
	//go:embed io.lua
	preludeIO string
)

// CallEach is the key in the registry of a function (functions, subjects, count, shared), by which
// a host makes many calls for the price of one. It calls each function with its subject and shared.
const CallEach = "call each"

// compiledPrelude is immutable, so all machines share it.
var compiledPrelude = sync.OnceValues(func() (*compile.Chunk, error) { return compile.Source(vm.Builtin, preludeIO+prelude) })

// Options is all that the libraries know of the world outside. Its zero value works.
type Options struct {
	// Write takes the text of print and of io.write. Without it, that is dropped.
	Write func(text string)
	// Time returns when the run began, in seconds since 1970, and the seconds that it has lasted.
	Time func() (start int64, elapsed float64)
	// Rand returns the generator for math.random. Without it there is one that no snapshot holds.
	Rand func() *geom.Rand
	// Read returns a script for require, dofile and loadfile, or a file for io.open,
	// or an error that is
	// [fs.ErrNotExist] if there is none.
	Read func(file string) ([]byte, error)
}

type library struct {
	Options
	spare []byte // the buffer, while no native has it
}

type entry struct {
	name string
	run  vm.Native
}

// Open puts the libraries in a machine's globals. It may be called again on a machine that
// has been emptied.
func Open(l *vm.VM, options Options) error {
	lib := &library{Options: options}
	if lib.Write == nil {
		lib.Write = func(string) {}
	}
	if lib.Time == nil {
		lib.Time = func() (int64, float64) { return 0, 0 }
	}
	if lib.Rand == nil {
		own := geom.NewRand(0)
		lib.Rand = func() *geom.Rand { return &own }
	}
	if lib.Read == nil {
		lib.Read = func(file string) ([]byte, error) { return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist) }
	}
	chunk, err := compiledPrelude()
	if err != nil {
		return err
	}
	return l.Protect(func() {
		lib.openBase(l)
		lib.openLoading(l)
		lib.openString(l)
		lib.openTable(l)
		lib.openMath(l)
		openCoroutine(l)
		openDebug(l)
		openBit(l)
		lib.openUTF8(l)
		lib.openOS(l)
		openIO(l)
		openEnvironments(l)
		l.Push(l.Load(chunk))
		l.CallTop(l.Return(
			function(l, "table.sort.plain", sortPlain),
			function(l, "package.search", lib.search),
			function(l, "io.open.read", lib.readFile),
			function(l, "io.write", lib.write),
			function(l, "require.begin", beginModule),
			function(l, "require.end", endModule)), 2)
		l.SetField(l.Registry(), CallEach, l.Pop())
		callOnce := l.Pop()
		l.SetField(l.Registry(), vm.Loaded, l.GetField(l.GetField(l.Globals(), "package"), "loaded"))
		l.SetUpvalue(l.GetField(l.Globals(), "tostring"), 0, callOnce)
	})
}

func function(l *vm.VM, name string, run vm.Native, upvalues ...vm.Value) vm.Value {
	return l.NewFunction(l.Register(name, run), upvalues...)
}

// missing returns a function that Lua has and the engine has not, which says why.
func missing(name, why string) vm.Native {
	return func(l *vm.VM) int {
		l.Raise("there is no %s: %s", name, why)
		return 0
	}
}

// open makes a global table of functions.
func open(l *vm.VM, name string, entries []entry) vm.Value {
	t := l.NewLibrary()
	for _, e := range entries {
		l.SetField(t, e.name, function(l, name+"."+e.name, e.run))
	}
	l.SetField(l.Globals(), name, t)
	return t
}

// maxSpare is the largest buffer that is kept for the next native.
const maxSpare = 1 << 20

// buffer lends an empty buffer until finish. A native that is called meanwhile gets another.
func (lib *library) buffer() []byte {
	b := lib.spare[:0]
	lib.spare = nil
	return b
}

// finish pushes a buffer as a string.
func (lib *library) finish(l *vm.VM, b []byte) int {
	if cap(b) <= maxSpare {
		lib.spare = b
	}
	return l.Return(l.Bytes(b))
}
