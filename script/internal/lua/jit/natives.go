package jit

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// A loop that calls math.sqrt would look for it each time round. So where the unit's own
// function reads an intrinsic from an upvalue, a global or a field of a global, the value is
// saved in the Exchange. It is good until a store may have replaced it, or Go runs, and the
// start of a loop can look it up beforehand.

// nativePath is the instructions, one or two, that read an intrinsic.
type nativePath struct{ first, last int }

func findNatives(f *Function) []nativePath {
	var paths []nativePath
	code := f.code()
	plain := func(i int) bool {
		return f.Sites[i].Seen&^(ManyShapes|Tables|AtSlot|GaveOther) == Reached && (code[i].Op == compile.GetUp || f.Sites[i].Seen.Has(AtSlot))
	}
	for i, in := range code {
		if f.Sites[i].Intrinsic == 0 || len(paths) == len(Exchange{}.natives) || !plain(i) {
			continue
		}
		switch before := code[max(i-1, 0)]; {
		case in.Op == compile.GetGlobal || in.Op == compile.GetUp:
			paths = append(paths, nativePath{i, i})
		case in.Op == compile.GetField && before.Op == compile.GetGlobal && before.A == in.B && in.A == in.B && plain(i-1) && !isTarget(code, i):
			paths = append(paths, nativePath{i - 1, i})
		}
	}
	return paths
}

// isTarget says whether any instruction jumps to one.
func isTarget(code []compile.Instruction, target int) bool {
	for i, in := range code {
		if in.Op >= compile.Jump && in.Op <= compile.IterLoop && i+int(in.J) == target {
			return true
		}
	}
	return false
}

func (c *compiler) savedNative(n int) asm.Mem { return c.exchange(exchangeNatives + int32(n)*word) }

// readNative compiles the path that begins at this instruction, if one does, and returns how
// many instructions that has.
func (c *compiler) readNative() int {
	n := slices.IndexFunc(c.paths, func(p nativePath) bool { return p.first == c.at })
	if n < 0 || c.depth > 0 {
		return 0
	}
	path := c.paths[n]
	c.saveNative(n)
	known := facts{kind: aFunction, intrinsic: c.Sites[path.last].Intrinsic}
	c.set(c.slot(c.code()[path.last].A), value{facts: known, saved: uint8(n + 1)})
	return path.last - path.first + 1
}

// saveNative looks up an intrinsic, unless that has been done.
func (c *compiler) saveNative(n int) {
	if c.natives>>n&1 != 0 {
		return
	}
	l := c.layout
	path := c.paths[n]
	c.MoveN(4, asm.T0, c.boxed(0))
	if in := c.code()[path.first]; in.Op == compile.GetUp {
		c.MoveN(4, asm.T0, c.upvalue(asm.T0, in.B))
		c.Move(asm.T2, heap(asm.T0, l.Cell.Value))
	} else {
		c.MoveN(4, asm.T0, heap(asm.T0, l.Closure.Env))
		for i := path.first; i <= path.last; i++ {
			if i > path.first {
				c.branchOnTag(asm.T2, asm.NotEqual, tagTable, c.miss())
				c.MoveN(4, asm.T0, asm.T2)
			}
			c.checkKey(asm.At(asm.Code, int32(c.Entry)+int32(i)*stride+l.Instruction.K), c.Sites[i].Slot)
			c.Move(asm.T2, c.tableSlot(c.Sites[i].Slot))
		}
	}
	c.branchOnTag(asm.T2, asm.NotEqual, tagFunction, c.miss())
	c.MoveN(4, asm.T0, asm.T2)
	c.missIf(1, heap(asm.T0, l.Closure.Intrinsic), asm.NotEqual, asm.Imm(c.Sites[path.last].Intrinsic))
	c.Move(c.savedNative(n), asm.T2)
	c.natives |= 1 << n
}

// forgetNatives is called for an instruction that may store. It drops the paths that it may change.
func (c *compiler) forgetNatives(store compile.Instruction) {
	changes := func(in compile.Instruction) bool {
		switch store.Op {
		case compile.SetCell, compile.SetUp:
			// The upvalues of one function are different variables, and none is its local.
			return in.Op == compile.GetUp && (c.depth > 0 || store.Op == compile.SetUp && store.B == in.B)
		case compile.SetGlobal, compile.SetField:
			return in.Op != compile.GetUp && c.own.Chunk.Constants[in.K] == c.Chunk.Constants[store.K]
		case compile.SetIndex:
			return in.Op != compile.GetUp && c.site().Seen.Has(InHash)
		}
		return false
	}
	for n, path := range c.paths {
		if slices.ContainsFunc(c.own.code()[path.first:path.last+1], changes) {
			c.natives &^= 1 << n
		}
	}
}
