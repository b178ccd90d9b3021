package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
)

// Verifier is the resource, outside the simulation, that looks for systems which
// are not deterministic. While it is on, each tick runs twice from one snapshot,
// and the world is hashed after every system. The first whose two results differ
// fails the tick with a [*SystemError].
type Verifier struct {
	On bool

	app       *App
	checking  bool // one of a tick's two passes is under way
	start     ecs.Snapshot
	results   []result // of the first pass
	next      int      // in results
	parts     []ecs.HashPart
	exclusive *system                   // the one under way, if it has the whole world
	abandoned bool                      // this tick has no second pass
	differed  bool                      // in this tick
	skipped   map[*system]*ecs.Snapshot // the world after each that runs only once
	unchecked []string
}

type result struct {
	system *system
	parts  []ecs.HashPart
}

// Again reports whether the tick under way has been run before, whoever repeats it. To
// act outside the world just once, as by printing, [Outlet.Do] is the better way.
func (v *Verifier) Again() bool { return v.app.pass != LivePass }

// Unchecked returns what could not be run twice so far, sorted.
func (v *Verifier) Unchecked() []string { return slices.Clone(v.unchecked) }

func (v *Verifier) noteUnchecked(what string) {
	if i, listed := slices.BinarySearch(v.unchecked, what); !listed {
		v.unchecked = slices.Insert(v.unchecked, i, what)
	}
}

// Skip says that the system under way rests on something that no snapshot holds,
// which what names. In this tick it runs only once. If it asked for the whole
// world, the others are still checked; if not, none is.
func (v *Verifier) Skip(what string) {
	if !v.checking || v.Again() {
		return
	}
	v.noteUnchecked(what)
	if v.exclusive == nil {
		v.abandoned = true
	} else if v.skipped[v.exclusive] == nil {
		v.skipped[v.exclusive] = new(ecs.Snapshot)
	}
}

// verifyTick runs a tick twice.
func (a *App) verifyTick() error {
	v := &a.verifier
	if err := a.prepare(); err != nil {
		return err
	}
	defer func() {
		v.checking = false
		v.differed = false
		v.abandoned = false
	}()

	// The first pass notes the hashes after each system.
	a.world.Snapshot(&v.start)
	v.checking = true
	a.listAwake() // the restore between the passes would wake them all
	v.results = v.results[:0]
	v.next = 0
	v.skipped = map[*system]*ecs.Snapshot{}
	before := a.activeSystems()
	if err := a.runTick(); err != nil {
		return err
	}
	if !slices.Equal(before, a.activeSystems()) {
		v.noteUnchecked("ticks in which systems were added, removed or switched")
		return nil
	}
	if v.abandoned {
		return nil
	}

	// The second pass compares them.
	return a.Resimulate(Resimulation{From: &v.start, Ticks: 1})
}

// activeSystems returns the systems that would run.
func (a *App) activeSystems() []*system {
	return slices.DeleteFunc(slices.Clone(a.systems), func(s *system) bool { return s.disabled || s.retired && s.setup == nil })
}

// runExclusive runs a system that has the whole world or, if it may not run again,
// takes the result of its first run.
func (a *App) runExclusive(s *system) {
	v := &a.verifier
	if v.checking && v.Again() && v.skipped[s] != nil {
		a.world.Restore(v.skipped[s])
		return
	}
	v.exclusive = s
	a.runSystem(s, a.stopwatch())
	v.exclusive = nil
}

// check notes the world as s has left it or, the second time, compares it. It is
// called when s has run, and again when its structural changes have been made.
func (a *App) check(s *system) {
	if a.verifier.checking {
		a.compare(s)
	}
}

func (a *App) compare(s *system) {
	v := &a.verifier
	if s.failed() || v.differed {
		return
	}
	if after := v.skipped[s]; after != nil {
		if !v.Again() {
			a.world.Snapshot(after)
		}
		return
	}
	v.parts = a.world.AppendHashParts(v.parts[:0])
	if !v.Again() {
		v.results = append(v.results, result{s, slices.Clone(v.parts)})
		return
	}
	what := "which systems run"
	v.next++
	if v.next <= len(v.results) && v.results[v.next-1].system == s {
		what = strings.Join(ecs.Differences(v.results[v.next-1].parts, v.parts), ", ")
	}
	if what != "" {
		v.differed = true
		s.failure = &SystemError{System: s.name, Err: fmt.Errorf("tick %d ran twice from one snapshot, and this is the first system "+
			"whose result differs, in %s: look for state outside the world, map order, clocks and unseeded randomness", a.clock.Tick, what)}
	}
}
