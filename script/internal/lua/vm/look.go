package vm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// lookBudget bounds a look to some tens of milliseconds.
const lookBudget = 20_000_000

// Look is [VM.Protect] for a tool. It undoes whatever the code does to the heap and the budget,
// and says whether that wrote to anything older than itself. It may be called while no Lua
// runs, or by a [Debugger]. Nothing is collected, so the values that it meets or makes last
// until Lua next runs outside a look.
func (vm *VM) Look(body func()) (wrote bool, err error) {
	t := vm.useTools()
	before := vm.state
	frames := vm.frames
	barrier := vm.barrier
	failure := vm.thrown
	handling := vm.handling
	budget := vm.Budget()
	pollAt := vm.pollAt
	programSize := len(vm.program.chunks)
	height := vm.top - vm.base

	// Put every object behind the barrier, as a frame does, so that a write keeps a copy.
	t.looking = true
	vm.findHook()
	vm.frames = frameState{}
	vm.serial = max(vm.serial, twinSerial)
	vm.barrier = vm.serial + 1
	vm.handling = true // which leaves room after a stack overflow
	vm.SetBudget(lookBudget)
	vm.Unbind()
	vm.coverRegisters()

	err = vm.Protect(body)

	wrote = vm.metatables != before.metatables || vm.globals != before.globals || slices.ContainsFunc(vm.frames.forks, func(f fork) bool {
		return !vm.sameContent(f.object, f.twin)
	})
	vm.swapForks()
	vm.Unbind()
	vm.top = vm.base + height
	vm.serial = before.serial
	vm.globals = before.globals
	vm.metatables = before.metatables
	vm.frames = frames
	vm.barrier = barrier
	vm.thrown = failure
	vm.handling = handling
	vm.findStackEnd()
	vm.SetBudget(budget)
	vm.pollAt = pollAt
	vm.program.chunks = vm.program.chunks[:programSize]
	t.looking = false
	vm.findHook()
	return wrote, err
}

// coverRegisters raises top above a running function's registers. The interpreter keeps it true
// only after Many values.
func (vm *VM) coverRegisters() {
	f := vm.callee(vm.frame)
	if f == 0 || vm.closure(f).entry == 0 {
		return
	}
	end := vm.base + ref(vm.instruction(vm.closure(f).entry).b)*word
	if vm.top < end || vm.top > vm.stackEnd {
		vm.top = end
	}
}

// Variable is a local or an upvalue.
type Variable struct {
	Name  string
	Value Value
	cell  ref // 0 if it is in a register
}

func (vm *VM) variableIn(cell ref, name string) Variable {
	return Variable{name, vm.cell(cell).value, cell}
}

// Locals returns the variables that are in scope in a call, oldest first.
func (vm *VM) Locals(f Frame) (locals []Variable) {
	for n := 1; ; n++ {
		local := vm.local(f, n)
		if local.Name == "" {
			return locals
		}
		if local.Name[0] != '(' && local != impliedArg { // temporaries are named in brackets
			locals = append(locals, Variable{Name: local.Name, Value: vm.readLocal(f, local)})
		}
	}
}

// Upvalues returns those of a script's function.
func (vm *VM) Upvalues(f Value) (upvalues []Variable) {
	if code := vm.Describe(f).Code; code != nil {
		for i, up := range code.Upvalues {
			upvalues = append(upvalues, vm.variableIn(vm.cellOf(f, i), up.Name))
		}
	}
	return upvalues
}

// FileLocals returns, by file and in order of name, the locals of each top level that a function
// still uses. Of two with one name it gives the newer. It takes about as long as a hash.
func (vm *VM) FileLocals() map[string][]Variable {
	cells := map[string]map[string]ref{}
	outermost := map[*compile.Function][]bool{}
	vm.walk(func(r ref) {
		if vm.object(r).kind != kindClosure || vm.closure(r).entry == 0 {
			return
		}
		chunk, _ := chunkAt(vm.chunks, vm.closure(r).entry)
		code := vm.functions[vm.closure(r).entry/stride]
		if chunk.File == Builtin || chunk.Text != "" {
			return
		}
		if _, known := outermost[code]; !known {
			maps.Copy(outermost, chunk.TopLevelUpvalues())
		}
		for i, up := range code.Upvalues {
			if !outermost[code][i] {
				continue
			}
			if cells[chunk.File] == nil {
				cells[chunk.File] = map[string]ref{}
			}
			cell := *vm.upvalue(r, uint8(i))
			if old := cells[chunk.File][up.Name]; old == 0 || vm.cell(old).serial < vm.cell(cell).serial {
				cells[chunk.File][up.Name] = cell
			}
		}
	})

	files := map[string][]Variable{}
	for file, byName := range cells {
		for name, cell := range byName {
			files[file] = append(files[file], vm.variableIn(cell, name))
		}
		slices.SortFunc(files[file], func(a, b Variable) int { return cmp.Compare(a.Name, b.Name) })
	}
	return files
}

// Enclose returns the last function that a chunk's top level would make, without running that.
// Its upvalues are the variables of their names, which must be there. It shares those that are
// upvalues themselves, and copies the rest.
func (vm *VM) Enclose(source *compile.Chunk, env Value, variables map[string]Variable) Value {
	i := slices.IndexFunc(vm.chunks, func(c loaded) bool { return c.source == source })
	var c loaded
	if i >= 0 { // as for a breakpoint's condition
		c = vm.chunks[i]
	} else {
		c = vm.load(source)
	}
	code := source.Functions[len(source.Functions)-2]
	f := vm.newClosure(c.start+address(code.Start)*stride, uint32(c.object), env.ref(), len(code.Upvalues))
	for i, up := range code.Upvalues {
		v := variables[up.Name]
		if v.cell == 0 {
			v.cell = vm.newCell(v.Value)
		}
		*vm.upvalue(f, uint8(i)) = v.cell
	}
	return tagged(tagFunction, f)
}

// NativeName returns the name of a function of Go's, or else "".
func (vm *VM) NativeName(f Value) string {
	if c := vm.closure(vm.must(f, tagFunction)); c.entry == 0 {
		return vm.natives[c.code].name
	}
	return ""
}
