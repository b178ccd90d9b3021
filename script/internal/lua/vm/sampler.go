package vm

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// This file tells a profiler where a machine is, with the JIT on or off.
//
// A call of a native is told exactly. Lua's own work is sampled by the budget, which is charged
// for a whole function or loop body as that begins. So when a sample falls due, the overdraft
// picks one instruction of that block. A probe then interprets the block, and the sample is
// taken if the instruction is reached. Each instruction that runs is thus as likely as any other.

// Profiler is told where a machine is. Its methods may use only [VM.Calls] and [VM.Fingerprint].
type Profiler interface {
	// Begin is called in the first function of a run. It returns the units of budget until
	// the next sample, which the machine counts down.
	Begin() *int64
	// Sample is called at an instruction that is chosen at random.
	Sample()
	// Enter and Leave are called round each native. An error skips Leave.
	Enter()
	Leave()
}

// samplePeriod is the mean units of budget between two samples: some microseconds.
const samplePeriod = 10_000

type sampler struct {
	profiler Profiler
	plain    []Native // the natives, as they were without it
	// countdown is nil between runs. It was last brought up to date at the budget counted.
	countdown *int64
	counted   int64
	random    uint32
	probe     probe
}

// probe is a block that is being interpreted, in search of its target. It is zero if none is.
type probe struct {
	start, target address
	first, end    address // of the function
	begun         bool
}

// SetProfiler gives the machine a profiler, or with nil takes it away. No call may be under way.
func (vm *VM) SetProfiler(p Profiler) {
	t := vm.useTools()
	for i, run := range t.plain {
		vm.natives[i].run = run
	}
	t.sampler = sampler{profiler: p}
	if p == nil {
		return
	}
	for i, n := range vm.natives {
		t.plain = append(t.plain, n.run)
		if !strings.HasPrefix(n.name, "vm.") {
			vm.natives[i].run = t.profiled(n.run)
		}
	}
}

func (t *tools) profiled(run Native) Native {
	return func(vm *VM) int {
		if t.looking || t.countdown == nil {
			return run(vm)
		}
		t.profiler.Enter()
		n := run(vm)
		t.profiler.Leave()
		return n
	}
}

// EndRun comes after each outermost call of a machine that has a profiler.
func (vm *VM) EndRun() {
	t := vm.tools
	t.endProbe(vm)
	if t.countdown != nil {
		*t.countdown = max(*t.countdown-max(t.counted-vm.Budget(), 0), 0)
		t.countdown = nil
	}
}

// sample is called at a safepoint, and sees that there is another when the next sample is due.
func (t *tools) sample(vm *VM) {
	budget := vm.Budget()
	if t.countdown == nil {
		t.countdown = t.profiler.Begin()
		t.counted = budget
		if before := vm.instruction(vm.pc - stride); before.op == compile.Enter {
			t.counted += int64(before.j) // which has just been charged
		}
	}
	*t.countdown -= max(t.counted-budget, 0)
	t.counted = budget
	if overdraft := -*t.countdown; overdraft > 0 {
		t.beginProbe(vm, overdraft-1)
		t.random = t.random*1664525 + 1013904223
		*t.countdown = samplePeriod/2 + samplePeriod*int64(t.random>>16)>>16
	}
	if early := vm.fuel - *t.countdown; early > 0 {
		vm.fuel -= early
		vm.aside += early
	}
}

func (t *tools) beginProbe(vm *VM, ahead int64) {
	t.endProbe(vm)
	if t.debugger != nil { // whose marks must stay
		t.profiler.Sample()
		return
	}
	f := vm.functions[vm.pc/stride]
	first := vm.closure(vm.callee(vm.frame)).entry
	end := first + address(f.End-f.Start)*stride
	if ahead >= int64((end-vm.pc)/stride) {
		return // the budget went on something other than instructions
	}
	t.probe = probe{start: vm.pc, target: vm.pc + address(ahead)*stride, first: first, end: end}
	for pc := first + stride; pc < end; pc += stride {
		if in := vm.instruction(pc); pc == t.probe.start || pc >= t.probe.target || returns(in.op) {
			in.action = compile.Leave
		}
	}
}

func returns(op compile.Op) bool { return op >= compile.TailCall && op <= compile.Return1 }

func (t *tools) probing() bool { return t != nil && t.probe.end != 0 }

// followProbe says whether a probe goes on past the instruction that the machine is at.
func (t *tools) followProbe(vm *VM) bool {
	p := &t.probe
	switch pc := vm.pc; {
	case !t.probing():
		return false
	case pc < p.first || pc >= p.end:
		return true // in a function that the block has called
	case pc == p.target:
		t.profiler.Sample()
	case pc < p.target && !returns(vm.fetch(pc).op) && (pc != p.start || !p.begun):
		p.begun = true
		return true
	}
	t.endProbe(vm)
	return false
}

func (t *tools) endProbe(vm *VM) {
	p := t.probe
	t.probe = probe{}
	var hooked *profile
	for pc := p.first; pc < p.end; pc += stride {
		in := vm.instruction(pc)
		in.action = in.op
	}
	for pc := p.first; pc < p.end; pc += stride {
		if owner := vm.tier.ownerOf(pc); owner != nil && owner != hooked {
			hooked = owner
			vm.tier.hook(vm, owner)
		}
	}
}

// Fingerprint quickly returns a hash of the innermost calls under way, up to so many.
func (vm *VM) Fingerprint(limit int) (hash uint64) {
	for _, f := range vm.allFrames {
		c := vm.closure(vm.callee(f))
		place := uint64(c.code)<<32 | 1
		if c.entry != 0 {
			place = vm.functions[c.entry/stride].Hash + uint64(f.pc)
		}
		hash = (hash ^ hash>>29 ^ place) * 0x9E3779B97F4A7C15
		limit--
		if limit == 0 {
			break
		}
	}
	return hash
}
