package app

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"sync"

	"github.com/shoal/shoal/event"
)

// Outlet is how a tick acts on what lies outside the world. A tick may run more than
// once, and the outlet releases each of its effects once. There are two kinds:
//
//   - What cannot be taken back, such as printing or saving, goes to [Outlet.Do], and
//     waits until its tick is confirmed.
//   - What must be prompt, such as a sound, is an event that is read with [EffectsOf].
//
// A tick is confirmed when its input is final. Every tick is so from the start, unless
// [Outlet.Confirm] has been called. Any system may use the outlet without declaring it,
// but a goroutine that runs beside the app must not.
type Outlet struct {
	app       *App
	confirmed uint64 // the ticks before this one are confirmed
	streams   []stream

	mu   sync.Mutex // for held and idle, since systems run side by side
	held []heldEffect
	idle []func() // what DoAtRest was given between unconfirmed ticks
}

const allTicks = math.MaxUint64

type heldEffect struct {
	tick    uint64
	release func()
	atRest  bool
}

// stream is an [Effects] of any type.
type stream interface {
	collect()
	reopen(from uint64)
	forget(before uint64)
}

// Outlet returns the app's outlet.
func (a *App) Outlet() *Outlet { return &a.outlet }

// Outlet is [App.Outlet].
func (s *Setup) Outlet() *Outlet { return &s.app.outlet }

// tentative reports whether a tick is under way that may yet be run with other input.
func (o *Outlet) tentative() bool { return o.app.ticking && o.app.clock.Tick >= o.confirmed }

// repeating reports whether a tick is under way whose effects have already left.
func (o *Outlet) repeating() bool {
	return o.app.ticking && (o.app.pass == PartialPass || o.app.pass == FullPass && !o.tentative())
}

// Do calls effect once. Outside a tick, or in the live pass of a confirmed one, it does so
// now. In a tick that is not confirmed it is held, and only the effects of that tick's
// last full run happen. So effect must own the values that it uses, and leave the world alone.
func (o *Outlet) Do(effect func()) { o.do(effect, false) }

// DoAtRest is Do for an effect after which the world is read, as a save is asked for. If it
// is held, then [Settled] follows its release, while the world is as its tick left it.
// Between ticks it is held until the world is next in a confirmed state.
func (o *Outlet) DoAtRest(effect func()) { o.do(effect, true) }

func (o *Outlet) do(effect func(), atRest bool) {
	switch {
	case o.repeating():
	case o.tentative():
		o.mu.Lock()
		defer o.mu.Unlock()
		o.held = append(o.held, heldEffect{o.app.clock.Tick, effect, atRest})
	case atRest && o.app.clock.Tick > o.confirmed:
		o.mu.Lock()
		defer o.mu.Unlock()
		o.idle = append(o.idle, effect)
	default:
		effect()
	}
}

// Predicts reports whether the app's ticks wait for [Outlet.Confirm], as on a client of a
// rollback match.
func (o *Outlet) Predicts() bool { return o.confirmed != allTicks }

// NeedsRest reports whether confirming the ticks before this one would release an effect of
// [Outlet.DoAtRest]. If so, run those ticks again, and confirm each as it ends.
func (o *Outlet) NeedsRest(tick uint64) bool {
	return len(o.idle) > 0 || slices.ContainsFunc(o.held, func(e heldEffect) bool { return e.atRest && e.tick < tick })
}

// Confirm says that the input of the ticks before this one is final, and that of later
// ones is not. It releases the held effects of the former, oldest first. Call it between
// ticks, once those that were mispredicted have been run again. math.MaxUint64 confirms
// every tick to come, as at the start.
func (o *Outlet) Confirm(tick uint64) {
	o.app.mustBeExclusive("Outlet().Confirm")
	o.confirmed = tick
	for _, s := range o.streams {
		s.forget(tick)
	}
	settled := false
	for len(o.held) > 0 && o.held[0].tick < tick {
		effect := o.held[0]
		o.held[0].release = nil
		o.held = o.held[1:]
		effect.release()
		settled = settled || effect.atRest
	}
	if o.app.clock.Tick <= tick {
		for _, release := range o.idle {
			release()
			settled = true
		}
		o.idle = nil
	}
	if settled {
		event.Publish(&o.app.bus, Settled{})
	}
}

// dropFrom drops the held effects of a tick and of those after it.
func (o *Outlet) dropFrom(tick uint64) {
	o.held = slices.DeleteFunc(o.held, func(e heldEffect) bool { return e.tick >= tick })
	for _, s := range o.streams {
		s.reopen(tick)
	}
}

// reset forgets the unconfirmed ticks of a world that has been replaced.
func (o *Outlet) reset() {
	o.held = nil
	for _, s := range o.streams {
		s.forget(allTicks)
	}
}

// collect takes the events that have been sent into the streams.
func (o *Outlet) collect() {
	for _, s := range o.streams {
		s.collect()
	}
}

// Logger returns a logger whose lines go through [Outlet.Do] to [App.Logger].
func (o *Outlet) Logger() *slog.Logger { return slog.New(outletHandler{o.app.Logger().Handler(), o}) }

type outletHandler struct {
	slog.Handler
	outlet *Outlet
}

func (h outletHandler) Handle(ctx context.Context, line slog.Record) error {
	line = line.Clone()
	h.outlet.Do(func() { _ = h.Handler.Handle(ctx, line) }) // a Logger ignores the error too
	return nil
}

func (h outletHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return outletHandler{h.Handler.WithAttrs(attrs), h.outlet}
}

func (h outletHandler) WithGroup(name string) slog.Handler {
	return outletHandler{h.Handler.WithGroup(name), h.outlet}
}
