package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
)

// Ticking is published on the app's bus before each tick, with the world at rest.
type Ticking struct{}

// Restored is published on the app's bus by whoever has replaced the world's
// state, by a load or a rewind. What lives outside the world and follows from
// its past, such as a coroutine, should then be dropped.
type Restored struct{}

// Edited is published on the app's bus by whoever changes the game in a way that
// no tick's input accounts for, as a hot reload does. A recording notes it.
type Edited struct {
	// Why is a few words, such as "reloaded main.lua".
	Why string
}

// Verifier is the resource, outside the simulation, that looks for systems which
// are not deterministic. While it is on, each tick runs twice from one snapshot,
// and the world is hashed after every system. The first whose two results differ
// fails the tick with a [*SystemError].
type Verifier struct {
	On bool

	pass      int // 1 or 2 during a tick
	start     ecs.Snapshot
	results   []result // of the first pass
	next      int      // in results
	parts     []ecs.HashPart
	alone     *system                   // the one under way, if it has the whole world
	abandoned bool                      // this tick has no second pass
	differed  bool                      // in this tick
	excused   map[*system]*ecs.Snapshot // the world after each that runs only once
	unchecked []string
}

type result struct {
	system *system
	parts  []ecs.HashPart
}

// Again reports whether the tick under way is being run for the second time. A
// system that acts outside the world, as by printing, should then hold back.
func (v *Verifier) Again() bool { return v.pass == 2 }

// Unchecked returns what could not be run twice so far, sorted.
func (v *Verifier) Unchecked() []string { return slices.Clone(v.unchecked) }

func (v *Verifier) list(what string) {
	if i, listed := slices.BinarySearch(v.unchecked, what); !listed {
		v.unchecked = slices.Insert(v.unchecked, i, what)
	}
}

// Skip says that the system under way rests on something that no snapshot holds,
// which what names. In this tick it runs only once. If it asked for the whole
// world, the others are still checked; if not, none is.
func (v *Verifier) Skip(what string) {
	if v.pass != 1 {
		return
	}
	if v.list(what); v.alone == nil {
		v.abandoned = true
	} else if v.excused[v.alone] == nil {
		v.excused[v.alone] = new(ecs.Snapshot)
	}
}

// simulate runs the phases of one tick.
func (a *App) simulate() error {
	v := &a.verifier
	if !v.On {
		return a.run(PreTick, Tick, Physics, PostTick)
	}
	if err := a.prepare(); err != nil {
		return err
	}
	defer func() { v.pass, v.differed, v.abandoned = 0, false, false }()
	a.world.Snapshot(&v.start)
	v.pass, v.results, v.next, v.excused = 1, v.results[:0], 0, map[*system]*ecs.Snapshot{}
	before := a.roster()
	if err := a.run(PreTick, Tick, Physics, PostTick); err != nil {
		return err
	}
	if !slices.Equal(before, a.roster()) {
		v.list("ticks in which systems were added, removed or switched")
		return nil
	}
	if v.abandoned {
		return nil
	}
	a.world.Restore(&v.start)
	v.pass = 2
	return a.run(PreTick, Tick, Physics, PostTick)
}

// roster returns the systems that would run.
func (a *App) roster() []*system {
	return slices.DeleteFunc(slices.Clone(a.systems), func(s *system) bool { return s.disabled || s.retired && s.setup == nil })
}

// runAlone runs a system that has the whole world or, if it may not run again,
// takes the result of its first run.
func (a *App) runAlone(s *system) {
	v := &a.verifier
	if v.Again() && v.excused[s] != nil {
		a.world.Restore(v.excused[s])
		return
	}
	v.alone = s
	a.runSystem(s, a.now())
	v.alone = nil
}

// check notes the world as s has left it or, the second time, compares it. It is
// called when s has run, and again when its structural changes have been made.
func (a *App) check(s *system) {
	if a.verifier.pass > 0 {
		a.compare(s)
	}
}

func (a *App) compare(s *system) {
	v := &a.verifier
	if s.failed() || v.differed {
		return
	}
	if after := v.excused[s]; after != nil {
		if v.pass == 1 {
			a.world.Snapshot(after)
		}
		return
	}
	v.parts = a.world.AppendHashParts(v.parts[:0])
	if v.pass == 1 {
		v.results = append(v.results, result{s, slices.Clone(v.parts)})
		return
	}
	what := "which systems run"
	if v.next++; v.next <= len(v.results) && v.results[v.next-1].system == s {
		what = strings.Join(ecs.Differences(v.results[v.next-1].parts, v.parts), ", ")
	}
	if v.differed = what != ""; v.differed {
		s.failure = &SystemError{System: s.name, Err: fmt.Errorf("tick %d ran twice from one snapshot, and this is the first system "+
			"whose result differs, in %s: look for state outside the world, map order, clocks and unseeded randomness", a.clock.Tick, what)}
	}
}
