package app

import (
	"reflect"
	"slices"
)

// Most games use few of the engine's systems, and to call one that finds nothing to do costs
// several misses of the cache. So a system may say what it needs, and is dormant until the world
// has had that. It never goes back, so it is there to clear up after the last such entity.

// Needs says that a system does nothing in a world in which no entity has ever had a T, unless it
// receives an event. Until then it is not called, nor are its conditions. If a system needs
// several components, any one of them wakes it.
func Needs[T any]() Option {
	return Option{func(r *rules) { r.needs = append(r.needs, reflect.TypeFor[T]()) }}
}

func (a *App) isDormant(s *system) bool {
	return len(s.needs) > 0 && s.phase != Startup && !a.verifier.checking &&
		!slices.ContainsFunc(s.needs, a.world.EverUsed) && !s.access.EverSent()
}

// wake brings the plans' lists of the systems that are awake up to date, and reports whether it
// had to. No system may be running.
func (a *App) wake() bool {
	if a.world.UsageVersion() == a.usageSeen {
		return false
	}
	a.listAwake()
	return true
}

func (a *App) listAwake() {
	a.usageSeen = a.world.UsageVersion()
	for _, p := range a.plans {
		for _, b := range p.blocks {
			b.listAwake(a)
		}
	}
}

func (b *block) listAwake(a *App) {
	if len(b.awake) == len(b.systems) {
		return
	}
	woken := false
	for _, s := range b.systems {
		if !s.awake && !a.isDormant(s) {
			s.awake = true
			woken = true
		}
	}
	if woken {
		b.awake = awakeOf(b.systems)
	}
}

func awakeOf(systems []*system) []*system {
	return slices.DeleteFunc(slices.Clone(systems), func(s *system) bool { return !s.awake })
}
