package vm

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// address is the place of an instruction, in bytes from the start of all loaded code.
type address uint32

// instruction is a [compile.Instruction] with its constant in place, and an inline cache.
type instruction struct {
	op      compile.Op
	a, b, c uint8
	top     uint8
	mode    cacheMode
	// action is what the interpreter does: op, or Leave where the driver wants control.
	action compile.Op
	k      Value
	// guard is the shape and metatable, or the kind of view, that the cache is for.
	guard uint64
	// j is a jump in bytes, a count, or what the cache found.
	j     int32
	epoch uint32
}

const (
	stride     = address(unsafe.Sizeof(instruction{}))
	strideBits = 5
	// maxCode is how many instructions can be loaded at once.
	maxCode = 1 << 22
)

// The instructions that frames return to when their caller is not Lua.
const (
	toHost address = iota * stride
	toResumer
	toPCall
	toXPCall
	firstCode
)

func ownCode() []instruction {
	return []instruction{
		toHost / stride:    {op: compile.Leave, action: compile.Leave},
		toResumer / stride: {op: compile.Leave, action: compile.Leave},
		toPCall / stride:   {op: compile.Protect},
		toXPCall / stride:  {op: compile.Protect, top: 1},
	}
}

// loaded is a chunk whose code is in the machine.
type loaded struct {
	source *compile.Chunk
	start  address
	object ref
}

func (c loaded) end() address { return c.start + address(len(c.source.Code))*stride }

func (vm *VM) instruction(pc address) *instruction { return &vm.code[pc/stride] }

// Load returns the top level of a chunk as a function, whose environment is the globals.
func (vm *VM) Load(source *compile.Chunk) Value {
	if vm.baseline == nil {
		vm.program.chunks = append(vm.program.chunks, source)
	}
	c := vm.load(source)
	main := source.Functions[len(source.Functions)-1]
	return tagged(tagFunction, vm.newClosure(c.start+address(main.Start)*stride, uint32(c.object), vm.globals, 0))
}

func (vm *VM) load(source *compile.Chunk) loaded {
	// Take the first gap that freed chunks have left.
	c := loaded{source: source, start: firstCode}
	i := 0
	for ; i < len(vm.chunks) && c.end() > vm.chunks[i].start; i++ {
		c.start = vm.chunks[i].end()
	}
	if int(c.start/stride)+len(source.Code) > maxCode {
		vm.Raise("too much code is loaded")
	}
	vm.allocated += len(source.Code) * int(stride)

	c.object = vm.allocArray(sizeofChunk, len(source.Constants), word)
	*(*chunk)(vm.at(c.object)) = chunk{kindChunk, uint32(len(source.Constants))}
	for i, k := range source.Constants {
		v := vm.constant(k)
		vm.constants(c.object)[i] = v
	}
	vm.chunks = slices.Insert(vm.chunks, i, c)
	vm.install(c)
	return c
}

func (vm *VM) constant(k syntax.Literal) Value {
	switch k.Kind {
	case syntax.Nil:
		return Nil
	case syntax.Number:
		return Number(k.Number)
	case syntax.String:
		return vm.String(k.Text)
	}
	return Bool(k.Kind == syntax.True)
}

// install writes a chunk's instructions, with empty caches.
func (vm *VM) install(c loaded) {
	if more := int(c.end()/stride) + 1 - len(vm.code); more > 0 {
		vm.code = append(vm.code, make([]instruction, more)...)
		vm.functions = append(vm.functions, make([]*compile.Function, more)...)
	}
	defer vm.tools.mark(vm, c)
	defer vm.tier.installed(vm, c)
	constants := vm.constants(c.object)
	first := int(c.start / stride)
	for _, f := range c.source.Functions {
		for i := f.Start; i < f.End; i++ {
			from := &c.source.Code[i]
			in := instruction{op: from.Op, action: from.Op, a: from.A, b: from.B, c: from.C, top: from.Top, j: from.J, k: constants[from.K]}
			switch {
			case in.op >= compile.Jump && in.op <= compile.IterLoop:
				in.j *= int32(stride)
			case in.op == compile.Closure:
				in.j = int32(first+c.source.Functions[from.J].Start) * int32(stride)
			case in.op == compile.NewTable:
				in.k = Value(from.K)
			}
			vm.code[first+i] = in
			vm.functions[first+i] = f
		}
	}
}

// chunkAt returns the chunk that holds an instruction, and the instruction's index there.
func chunkAt(chunks []loaded, pc address) (*compile.Chunk, int) {
	c := chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].end() > pc })]
	return c.source, int((pc - c.start) / stride)
}

// newClosure leaves the upvalues to be filled in.
func (vm *VM) newClosure(entry address, code uint32, env ref, upvalues int) ref {
	vm.fuel -= tableCost
	r := vm.alloc(sizeofClosure + ref(upvalues)*4)
	*(*closure)(vm.at(r)) = closure{kind: kindClosure, upvalues: uint8(upvalues), serial: vm.born(), entry: entry, code: code, env: env}
	return r
}

func (vm *VM) newCell(v Value) ref {
	r := vm.alloc(sizeofCell)
	*(*cell)(vm.at(r)) = cell{kindCell, vm.born(), v}
	return r
}

// capture makes a closure of a function that is inside the running one.
func (vm *VM) capture(entry address) Value {
	outer := vm.callee(vm.frame)
	upvalues := vm.functions[entry/stride].Upvalues
	r := vm.newClosure(entry, vm.closure(outer).code, vm.closure(outer).env, len(upvalues))
	for i, up := range upvalues {
		if up.InRegister {
			*vm.upvalue(r, uint8(i)) = vm.register(up.Index).ref()
		} else {
			*vm.upvalue(r, uint8(i)) = *vm.upvalue(outer, up.Index)
		}
	}
	return tagged(tagFunction, r)
}

// template returns the shape that a NewTable gives, and keeps it in the instruction.
func (vm *VM) template(in *instruction) ref {
	s := vm.emptyShape
	for _, key := range vm.constants(ref(vm.closure(vm.callee(vm.frame)).code))[in.k:][:in.b] {
		s = vm.transition(s, key, true)
	}
	in.guard = uint64(s)
	return s
}
