package vm

import (
	"math"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file decides what to compile, and when.
//
// Safepoints sample the running function. One that is met often enough is watched: the
// interpreter stops before each of its instructions, and what that is about to do goes in a
// profile (observe.go). Then it is compiled, and the interpreter stops only at its entries and
// at instructions that it has never seen. Where generated code keeps exiting, it is compiled again.
//
// None of this is state. A restore keeps it, unless other code comes to the same addresses.

// Tier says when functions are compiled to machine code.
type Tier uint8

// The tiers. Where generated code cannot run, all are Interpreted.
const (
	Adaptive    Tier = iota // once they are hot
	Interpreted             // never
	Eager                   // almost at once, and again at each surprise, for tests
)

const (
	// The mean units of budget between two samples, after one of a function that was interpreted
	// or compiled. A run from Go that is shorter than half the first is never sampled.
	coldPeriod = 1500
	warmPeriod = 40_000

	// A function is hot once it has been sampled, or come to from generated code, so often.
	sampleHeat = 32
	hot        = 3 * sampleHeat

	// It is watched for so many instructions for each that it has, within bounds.
	looksEach = 20
	minLooks  = 200
	maxLooks  = 3000

	// An instruction that exits this often between two collections has its function compiled
	// again. The count doubles each time, so that there are few.
	missesToRecompile = 32
	maxCompilations   = 12

	// These bound the pause that compiling makes: the instructions of a function that have run,
	// and all that it has.
	maxReached  = 1500
	maxFunction = 50_000
	// maxSpace is the bytes of generated code at which all of it is dropped, with that which
	// has been replaced.
	maxSpace = 8 << 20
)

// tier is a machine's profiles and generated code.
type tier struct {
	mode Tier
	// sampleAt is the budget below which a safepoint takes a sample.
	sampleAt int64
	jitter   uint32
	steps    uint32

	owners []*profile // of each instruction; nil until there is a profile
	layout *jit.Layout
	space  *asm.Space
	gate   asm.Target
	// compilations counts all that have been made.
	compilations int
}

// profile is a function that has been sampled, or called by one that is watched.
type profile struct {
	jit.Function
	heat  int
	looks int // how many more instructions to watch; 0 before and after
	stage stage

	// changes counts what the sites have learned. The code is for the sum of those of its own
	// and of the functions that it uses.
	changes, compiledFor int
	uses                 []*jit.Function
	compilations         int
	misses               []missCount // of each instruction
	staleMisses          int         // since it has learned something
}

type stage uint8

const (
	cold stage = iota
	watching
	profiled
	compiled
	refused
)

type missCount struct{ count, generation uint32 }

func (p *profile) first() int { return int(address(p.Entry) / stride) }

// SetTier changes when functions are compiled, and drops all generated code. It may be called
// at any time, even from a native or from Config.Poll.
func (vm *VM) SetTier(mode Tier) {
	if !asm.Supported() {
		mode = Interpreted
	}
	for i := range vm.code[firstCode/stride:] {
		in := &vm.code[int(firstCode/stride)+i]
		in.action = in.op
	}
	if vm.tier.space != nil {
		vm.tier.space.Clear()
	}
	vm.exchange.Targets = nil
	vm.tier = tier{mode: mode, compilations: vm.tier.compilations}
	vm.tier.schedule(vm.Budget(), coldPeriod)
	vm.interrupt()
}

// Compilations returns how many times a function has been compiled to machine code.
func (vm *VM) Compilations() int { return vm.tier.compilations }

// schedule sets the next sample. Its time varies, or it could keep in step with a loop.
func (t *tier) schedule(budget, period int64) {
	switch t.mode {
	case Interpreted:
		t.sampleAt = math.MinInt64
	case Eager:
		t.sampleAt = budget - period/coldPeriod + 1
	default:
		t.jitter = t.jitter*1664525 + 1013904223
		t.sampleAt = budget - period/2 - period*int64(t.jitter>>24)/256
	}
}

// limit returns a threshold, which is low for Eager.
func (t *tier) limit(usual, eager int) int {
	if t.mode == Eager {
		return eager
	}
	return usual
}

// profileOf returns the profile of the function that begins at an address.
func (t *tier) profileOf(vm *VM, entry address) *profile {
	if p := t.ownerOf(entry); p != nil {
		return p
	}
	chunk, _ := chunkAt(vm.chunks, entry)
	source := vm.functions[entry/stride]
	p := &profile{Function: jit.Function{Entry: uint32(entry), Chunk: chunk, Source: source}}
	t.owners = append(t.owners, make([]*profile, len(vm.code)-len(t.owners))...)
	for i := range source.End - source.Start {
		t.owners[p.first()+i] = p
	}
	return p
}

func (t *tier) ownerOf(pc address) *profile {
	if int(pc/stride) < len(t.owners) {
		return t.owners[pc/stride]
	}
	return nil
}

func (t *tier) running(vm *VM) *profile {
	return t.profileOf(vm, vm.closure(vm.callee(vm.frame)).entry)
}

// sample is called at a safepoint.
func (t *tier) sample(vm *VM) {
	p := t.running(vm)
	t.warm(vm, p, sampleHeat)
	if p.stage >= compiled {
		t.schedule(vm.Budget(), warmPeriod)
	} else {
		t.schedule(vm.Budget(), coldPeriod)
	}
}

// fellBack is called when generated code has led to an instruction that has none.
func (t *tier) fellBack(vm *VM) {
	if vm.pc >= firstCode && t.mode != Interpreted {
		t.warm(vm, t.running(vm), 1)
	}
}

func (t *tier) warm(vm *VM, p *profile, heat int) {
	p.heat = min(p.heat+heat, hot)
	if p.heat < t.limit(hot, 1) {
		return
	}
	switch p.stage {
	case cold:
		t.beginWatching(vm, p)
	case profiled:
		t.compile(vm, p)
	}
}

func (t *tier) beginWatching(vm *VM, p *profile) {
	size := p.Source.End - p.Source.Start
	p.Sites = make([]jit.Site, size)
	p.looks = t.limit(min(max(looksEach*size, minLooks), maxLooks), size/2+1)
	p.stage = watching
	t.hook(vm, p)
}

// hook marks the instructions of a function before which the interpreter must stop.
func (t *tier) hook(vm *VM, p *profile) {
	for i := range p.Sites {
		in := &vm.code[p.first()+i]
		in.action = in.op
		unseen := !p.Sites[i].Seen.Has(jit.Reached) && p.stage != refused
		if p.stage == watching || unseen || vm.targetAt(address(p.first()+i)*stride) != 0 {
			in.action = compile.Leave
		}
	}
}

// watch is called before an instruction that is hooked and has no entry. It says whether it
// has compiled the function.
func (t *tier) watch(vm *VM) bool {
	p := t.ownerOf(vm.pc)
	t.observe(vm, p)
	if p.stage != watching {
		in := vm.fetch(vm.pc)
		in.action = in.op
		return false
	}
	p.looks--
	if p.looks > 0 {
		return false
	}
	p.stage = profiled
	t.hook(vm, p)
	t.warm(vm, p, 0)
	return p.stage == compiled
}

// looked is called now and then before a slow path that generated code has asked for.
func (t *tier) looked(vm *VM) {
	if p := t.ownerOf(vm.pc); t.observe(vm, p) && p.stage == compiled {
		t.recompile(vm, p)
	}
}

// missed is called when a guard has failed, in the code of the instruction that is blamed.
func (t *tier) missed(vm *VM, blamed address) {
	p := t.ownerOf(blamed)
	at := int(blamed/stride) - p.first()
	site := &p.Sites[at]
	misses := &p.misses[at]
	if misses.generation != uint32(vm.generation) {
		*misses = missCount{generation: uint32(vm.generation)}
	}
	misses.count++
	expected := site.Seen.Has(jit.Exits)
	if expected && misses.count%16 != 1 {
		return
	}

	// Compile again for what has been learned. If that is nothing, make the exit cheaper.
	t.observe(vm, t.ownerOf(vm.pc))
	enough := t.limit(missesToRecompile, 1) << (p.compilations - 1)
	if t.knowledge(p) != p.compiledFor {
		p.staleMisses++
		if p.staleMisses >= enough {
			t.recompile(vm, p)
		}
	} else if !expected && int(misses.count) > enough {
		site.Seen |= jit.Exits
		p.changes++
		t.recompile(vm, p)
	}
}

// knowledge changes whenever the profile of a function does, or that of one which it uses.
func (t *tier) knowledge(p *profile) int {
	sum := p.changes
	for _, f := range p.uses {
		sum += t.ownerOf(address(f.Entry)).changes
	}
	return sum
}

func (t *tier) recompile(vm *VM, p *profile) {
	if p.compilations < maxCompilations {
		t.compile(vm, p)
	}
}
