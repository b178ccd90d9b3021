package jit

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// Unit is the code of one function.
type Unit struct {
	asm.Program
	// Labels has its entries, and Entries what each of those is for.
	Labels  []asm.Label
	Entries []Entry
	// Uses lists the other functions whose bytecode it relies on.
	Uses []*Function
}

// Entry names one of an instruction's [Targets].
type Entry struct {
	Address uint32
	After   bool
}

// compiler makes one pass over a function.
type compiler struct {
	Unit
	layout *Layout
	*frame
	own   *Function
	paths []nativePath
	skip  int // instructions that have been compiled with the one before

	state
	// live says whether the next instruction can be reached from the last.
	live bool

	// The clock orders the uses of registers. It stood at began as this instruction began.
	clock, began int
	regUsed      [asm.LastFree + 1]int
	floatUsed    [asm.LastFloat + 1]int

	exits    []exit
	lastMiss asm.Label // while the state is as it was for that exit
	stubs    []stub
	// wishes has, by the first instruction of each loop, what the last pass knew at its end.
	wishes, found map[int]*state
	// inlined counts the instructions of other functions, and gaveUp says that the one that
	// is being compiled in place cannot be.
	inlined int
	gaveUp  bool
}

// frame is a function that is being compiled: the unit's own, or one within it.
type frame struct {
	*Function
	base slot // of its first register
	at   int  // the instruction
	// joins has the forward jumps to each instruction, and heads the starts of loops.
	joins   map[int]*join
	heads   map[int]*head
	resumes map[int]bool // the instructions that need an entry

	// Of a function that is compiled within another.
	depth   int
	blamed  uint32   // the address of the outermost call
	landing *landing // nil if it returns from the unit
}

// instructionsEach is about how many of the assembler's instructions one of Lua's takes.
const instructionsEach = 16

// Compile returns the code of a function.
func Compile(layout *Layout, f *Function) *Unit {
	var program asm.Program
	program.Grow(instructionsEach * min(len(f.Sites), 500)) // most of a longer one has not run
	c := pass(layout, f, nil, program)
	if len(c.found) > 0 {
		c = pass(layout, f, c.found, program)
	}
	c.emitStubs()
	c.emitExits()
	return &c.Unit
}

func pass(layout *Layout, f *Function, wishes map[int]*state, empty asm.Program) *compiler {
	c := &compiler{Unit: Unit{Program: empty}, layout: layout, own: f, paths: findNatives(f), wishes: wishes, found: map[int]*state{}}
	c.walk(&frame{Function: f, base: 1, resumes: map[int]bool{1: true}})
	return c
}

// Gate returns the program by which Go enters generated code. Its one entry takes the
// machine as its context, and goes to the Start of its [Exchange].
func Gate(layout *Layout) *Unit {
	c := &compiler{layout: layout}
	c.bindEntry(Entry{})
	c.Move(asm.Arena, machine(layout.Arena))
	c.MoveN(4, asm.Base, machine(layout.Base))
	c.Do(asm.Add, asm.Base, asm.Base, asm.Arena)
	c.Move(asm.Code, machine(layout.Code))
	c.Move(asm.Fuel, machine(layout.Fuel))
	c.Move(asm.T0, c.exchange(exchangeStart))
	c.Transfer(asm.T0)
	return &c.Unit
}

// walk compiles the instructions of a frame. A generic for has its Iterate at its end, which
// is moved to its start here, so that every loop is entered at the top.
func (c *compiler) walk(f *frame) {
	outer := c.frame
	c.frame = f
	f.joins = map[int]*join{}
	f.heads = findHeads(f.code())
	code := f.code()
	for i := 1; i < len(code) && !c.gaveUp; i++ {
		c.arrive(i)
		switch in := code[i]; {
		case in.Op == compile.Iterate:
			if c.live {
				c.jumpBack(i)
			}
			i++
		case beginsIteration(code, i):
			c.visit(i + int(in.J))
			c.visit(i + int(in.J) + 1)
		default:
			c.visit(i)
		}
	}
	c.frame = outer
}

func beginsIteration(code []compile.Instruction, i int) bool {
	if code[i].Op != compile.Jump {
		return false
	}
	target := i + int(code[i].J)
	return code[target].Op == compile.Iterate && target+1+int(code[target+1].J) == i+1
}

// visit compiles an instruction, with its entry if it has one.
func (c *compiler) visit(i int) {
	if c.skip > 0 {
		c.skip--
		return
	}
	c.at = i
	c.changed()
	reached := c.site().Seen.Has(Reached)
	switch {
	case reached && c.heads[i] != nil:
		c.beginLoop()
	case reached && c.resumes[i]:
		c.resume()
	}
	if !c.live {
		return
	}

	c.forget(c.liveAt(i))
	c.began = c.clock
	if !reached {
		c.leave(Miss)
		return
	}
	in := c.code()[i]
	if c.site().Seen.Has(Exits | Unusual) {
		c.resumeAfter(in)
	}
	if n := c.readNative(); n > 0 {
		c.skip = n - 1
		return
	}
	c.forgetNatives(in)
	c.instruction(in)
}

func (c *compiler) instruction(in compile.Instruction) {
	switch in.Op {
	case compile.Move:
		c.copy(c.slot(in.A), c.slot(in.B))
	case compile.Load:
		c.load(c.slot(in.A), in.K)
	case compile.NewCell:
		c.newCell(in)
	case compile.GetCell, compile.GetUp:
		c.getCell(in)
	case compile.SetCell, compile.SetUp:
		c.setCell(in)
	case compile.GetGlobal, compile.GetField, compile.Method:
		c.getField(in)
	case compile.SetGlobal, compile.SetField:
		c.setField(in)
	case compile.GetIndex, compile.GetItem:
		c.getIndex(in)
	case compile.SetIndex:
		c.setIndex(in)
	case compile.NewTable:
		c.newTable(in)
	case compile.InitField:
		c.initField(in)
	case compile.SetList:
		c.setList(in)
	case compile.Closure:
		c.newClosure(in)
	case compile.Not:
		c.not(in)
	case compile.Length:
		c.length(in)
	case compile.Jump:
		c.jump(c.at + int(in.J))
	case compile.Loop:
		c.loop(in)
	case compile.Test:
		c.test(in)
	case compile.Equal:
		c.equal(in)
	case compile.EqualK:
		c.equalConstant(in)
	case compile.Less, compile.LessEq, compile.LessK, compile.LessEqK, compile.GreaterK, compile.GreaterEqK:
		c.order(in)
	case compile.ForPrep:
		c.forPrep(in)
	case compile.ForLoop:
		c.forLoop(in)
	case compile.Iterate:
		c.iterate(in)
	case compile.IterLoop:
		c.iterLoop(in)
	case compile.Call, compile.TailCall:
		c.call(in)
	case compile.Return:
		c.returnValues(c.slot(in.A), c.count(in.A, in.B))
	case compile.Return1:
		c.returnValues(c.slot(in.A), 1)
	case compile.Vararg:
		c.varargs(in)
	case compile.Concat:
		c.step()
	default:
		c.arithmetic(in)
	}
}

func (f *frame) slot(register uint8) slot { return f.base + slot(register) }
func (f *frame) link() slot               { return f.base - 1 }
func (f *frame) site() *Site              { return &f.Sites[f.at] }
func (f *frame) address() uint32          { return f.Entry + uint32(f.at)*stride }

// allSlots is past any slot.
const allSlots slot = 1 << 20

// liveAt returns the first slot that is dead before an instruction.
func (c *compiler) liveAt(i int) slot {
	switch in := c.code()[i]; in.Op {
	case compile.Jump:
		return c.liveAt(i + int(in.J))
	case compile.Call, compile.TailCall, compile.Return, compile.SetList:
		if in.B == compile.Many {
			return cmp.Or(c.top, allSlots)
		}
		return c.slot(max(in.Top, in.A+1+in.B))
	default:
		return c.slot(in.Top)
	}
}

// count returns how many values an instruction takes from a register on, or -1 if only the
// machine's top says.
func (c *compiler) count(first, count uint8) int {
	switch {
	case count != compile.Many:
		return int(count)
	case c.top == 0:
		return -1
	}
	return int(c.top - c.slot(first))
}

// constant returns the constant of this instruction: its bits, or for a string where they are.
func (c *compiler) constant(index int32) asm.Operand {
	switch k := c.Chunk.Constants[index]; k.Kind {
	case syntax.String:
		return c.cache(c.layout.Instruction.K)
	case syntax.Number:
		if k.Number != k.Number {
			return nanValue
		}
		return bitsOf(k.Number)
	case syntax.Nil:
		return nilValue
	case syntax.False:
		return falseValue
	}
	return trueValue
}

func (c *compiler) load(to slot, index int32) {
	k := c.constant(index)
	if bits, ok := k.(asm.Imm); ok {
		c.setConstant(to, bits)
	} else {
		c.setFrom(to, k, notNil)
	}
}

// use records that the code is wrong once a function has been unloaded.
func (c *compiler) use(f *Function) {
	if !slices.Contains(c.Uses, f) {
		c.Uses = append(c.Uses, f)
	}
}
