package lib

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const (
	// compileCost is what a byte of source takes from the budget.
	compileCost = 20
	// chunkCost is what a chunk does, whatever its size.
	chunkCost = 1000
	// readCost is what asking for a file does.
	readCost = 10_000
	// maxChunkName is how much of a chunk's text stands for its name, as in Lua 5.1.
	maxChunkName = 43
)

func (lib *library) openLoading(l *vm.VM) {
	for _, e := range []entry{{"loadstring", loadString}, {"loadfile", lib.loadFile}} {
		l.SetField(l.Globals(), e.name, function(l, e.name, e.run))
	}
	l.SetField(l.Globals(), "load", function(l, "load", load, l.GetField(l.Globals(), "pcall")))
}

// origin is where source came from. A save keeps what no file could give again.
type origin bool

const (
	fromFile   origin = false
	fromScript origin = true
)

// loadSource pushes a function, or nil and a message. As in LuaJIT, a caller may give the
// table of its globals.
func loadSource(l *vm.VM, file, source string, from origin, env vm.Value) int {
	l.Charge(chunkCost + compileCost*len(source))
	// The chunk keeps parts of both, which may be in the arena.
	source = strings.Clone(source)
	chunk, err := compile.Source(strings.Clone(file), source)
	return loaded(l, chunk, err, source, from, env)
}

// loaded pushes what compiling a source has come to.
func loaded(l *vm.VM, chunk *compile.Chunk, err error, source string, from origin, env vm.Value) int {
	if err != nil {
		return l.Return(vm.Nil, l.String(err.Error()))
	}
	if from == fromScript {
		chunk.Text = source
	}
	f := l.Load(chunk)
	if !env.IsTable() {
		env = threadEnv(l, l.Running())
	}
	l.SetEnv(f, env)
	return l.Return(f)
}

func chunkName(name string) string {
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return name[1:]
	}
	end := strings.IndexAny(name[:min(len(name), maxChunkName)]+"\n", "\r\n")
	if end < len(name) {
		name = name[:end] + "..."
	}
	return `[string "` + name + `"]`
}

// sourceName undoes chunkName for a function's chunk.
func sourceName(f vm.Frame) string {
	if f.Text != "" && chunkName(f.Text) == f.File {
		return f.Text
	}
	if text, ok := strings.CutPrefix(f.File, `[string "`); ok {
		return strings.TrimSuffix(text, `"]`)
	}
	return "@" + f.File
}

func loadString(l *vm.VM) int {
	source := l.StringArg(1)
	return loadSource(l, chunkName(l.OptionalString(2, source)), source, fromScript, l.Arg(4))
}

// load calls a reader through its upvalue, pcall.
func load(l *vm.VM) int {
	if l.Arg(1).IsString() {
		return loadString(l)
	}
	l.TypedArg(1, vm.TypeFunction)
	l.Charge(chunkCost)
	r := pieceReader{l: l}
	chunk, err := compile.Pieces(strings.Clone(chunkName(l.OptionalString(2, "=(load)"))), r.read)
	if r.failed {
		return l.Return(vm.Nil, r.failure)
	}
	return loaded(l, chunk, err, r.source.String(), fromScript, l.Arg(4))
}

// pieceReader gathers what the first argument of load returns.
type pieceReader struct {
	l             *vm.VM
	source        strings.Builder
	ended, failed bool
	failure       vm.Value // which lasts, since no Lua runs after it
}

func (r *pieceReader) read(size int) string {
	l := r.l
	for !r.ended && r.source.Len() < size {
		l.Push(l.Upvalue(l.Self(), 0))
		l.Push(l.Arg(1))
		l.CallTop(1, 2)
		piece := l.Pop()
		text, isText := l.AppendText(nil, piece)
		switch {
		case !l.Pop().Truth():
			r.failed = true
			r.failure = piece
		case !isText && piece != vm.Nil:
			r.failed = true
			r.failure = l.String("reader function must return a string")
		default:
			l.CheckSize(r.source.Len() + len(text))
			l.Charge(compileCost * len(text))
			r.source.Write(text)
		}
		r.ended = r.failed || len(text) == 0
	}
	return r.source.String()
}

func (lib *library) loadFile(l *vm.VM) int {
	file := strings.Clone(l.StringArg(1))
	l.Charge(readCost)
	source, err := lib.Read(file)
	if err != nil {
		return l.Return(vm.Nil, l.String("cannot open "+file+": "+err.Error()))
	}
	return loadSource(l, file, string(source), fromFile, l.Arg(3))
}

// search returns a module's file as a function, or nil and a message if there is no such file.
func (lib *library) search(l *vm.VM) int {
	file := strings.Clone(l.StringArg(1))
	l.Charge(readCost)
	source, err := lib.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return l.Return(vm.Nil, l.String(err.Error()))
	}
	if err != nil {
		l.Raise("%v", err)
	}
	if loadSource(l, file, string(source), fromFile, vm.Nil) != 1 {
		l.Throw(l.Pop())
	}
	return 1
}

func beginModule(l *vm.VM) int { return l.Return(l.BeginModule()) }

func endModule(l *vm.VM) int {
	l.EndModule(l.Arg(1), l.StringArg(2), l.Arg(3))
	return 0
}
