package script

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// noteFrameWrites finds the variables that ticks read and only frames set. Ticks never see those change.
func (p *program) noteFrameWrites() (found []error) {
	frames, ticks := newUsage(p), newUsage(p)
	for _, d := range p.systems {
		if d.phase >= framePhase {
			frames.visit(d.run.Value())
		} else {
			ticks.visit(d.run.Value())
		}
	}
	for _, hooks := range p.scripts {
		for _, hook := range hooks {
			ticks.visit(hook.Value())
		}
	}
	for _, handlers := range p.handlers {
		for _, h := range handlers {
			ticks.visit(h.run.Value())
		}
	}
	for _, command := range p.commands {
		ticks.visit(command.Value())
	}
	for v, at := range frames.writes {
		if ticks.reads[v] && !ticks.written[v.name] {
			found = append(found, at.blame(fmt.Errorf("note: a frame sets %s here and a tick reads it, but ticks do not see what frames set: "+
				"send it with shoal.send", v.name)))
		}
	}
	return found
}

// luaVariable is a field of a table, which for a global is the globals, or else a local of a file.
type luaVariable struct {
	table      vm.Value
	file, name string
}

// usage is what some functions read and write, with the functions that they name.
type usage struct {
	*program
	seen    map[vm.Value]bool
	reads   map[luaVariable]bool
	writes  map[luaVariable]place
	written map[string]bool // by name alone, since a table may be reached in many ways
}

func newUsage(p *program) *usage {
	return &usage{p, map[vm.Value]bool{}, map[luaVariable]bool{}, map[luaVariable]place{}, map[string]bool{}}
}

func (u *usage) visit(fn vm.Value) {
	if !fn.IsFunction() || u.seen[fn] {
		return
	}
	u.seen[fn] = true
	if f := u.VM.Describe(fn); f.Code != nil {
		u.scan(fn, u.VM.ChunkOf(fn), f.Code)
	}
}

// scan reads the code of a closure, or of a function inside it, from top to bottom. It follows
// the values that the top level left through the registers, and takes no notice of jumps.
func (u *usage) scan(closure vm.Value, chunk *compile.Chunk, f *compile.Function) {
	known := map[uint8]vm.Value{}
	for _, in := range chunk.Code[f.Start:f.End] {
		v := luaVariable{name: chunk.Constants[in.K].Text}
		value := vm.Nil
		switch in.Op {
		case compile.GetUp, compile.SetUp:
			v = luaVariable{file: chunk.File, name: f.Upvalues[in.B].Name}
			outer := u.VM.Describe(closure).Code.Upvalues
			if i := slices.IndexFunc(outer, func(up compile.Upvalue) bool { return up.Name == v.name }); i >= 0 {
				value = u.VM.Upvalue(closure, i)
			}
		case compile.GetGlobal, compile.SetGlobal:
			v.table = u.VM.Globals()
		case compile.GetField, compile.SetField, compile.Method:
			v.table = known[in.B]
		case compile.Closure:
			u.scan(closure, chunk, chunk.Functions[in.J])
			fallthrough
		default:
			delete(known, in.A)
			continue
		}
		if v.table.IsTable() {
			value = u.VM.GetField(v.table, v.name)
		}

		identified := v.table.IsTable() || v.file != ""
		if in.Op == compile.SetUp || in.Op == compile.SetGlobal || in.Op == compile.SetField {
			u.written[v.name] = true
			if identified {
				u.writes[v] = place{chunk.File, int(in.Line)}
			}
			continue
		}
		u.reads[v] = identified
		known[in.A] = value
		u.visit(value)
	}
}
