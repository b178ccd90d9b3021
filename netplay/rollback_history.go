package netplay

import (
	"math"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/online"
)

// A snapshot or a hash costs about half a tick, so a rollback takes few. These are the ticks
// between them. The next rollback may then have to start up to three ticks earlier.
const (
	snapshotSpacing = 4
	hashSpacing     = 12
)

const noFrame = math.MaxInt

// history is a rollback client's recent frames. With now the next frame that the world would run:
//
//	first <= settled <= min(received, now)
//
// Frames before settled have been run with their final input, and their effects have left. Frames
// before received have their final input. Any others were run with a guess. While settled < now,
// some step from first to settled has a snapshot, so any frame from there can be run again.
type history struct {
	app   *app.App
	world *ecs.World
	clock *app.Clock

	guess     func(frame int, in *input.Tick) // fills in the input of a frame that has no final one
	confirmed func(frame int, s *step)
	hashEvery int // frames

	origin                   uint64 // the world's tick at frame 0
	first, settled, received int
	wrong                    int     // the first frame that was run with a wrong guess, or noFrame
	agreed                   uint64  // the ticks that had run when the server's checksum was last equal
	steps                    []*step // from frame first on
	spareSteps               []*step
	spareWorlds              []*ecs.Snapshot

	lastKept   int // the frame of the newest snapshot
	lastHashed int // the newest frame that was confirmed with its hashes
	streak     int // how many calls of settle in a row have rolled back
	// These are bound once, so that no rollback allocates.
	source input.Source
	after  func()
}

// step is one frame.
type step struct {
	world *ecs.Snapshot  // as it was before the frame, or nil
	input input.Tick     // the final one, or else the latest guess
	parts []ecs.HashPart // of the world after its latest run, or empty

	checksum    uint32 // the server's, of those parts
	hasChecksum bool
}

func newHistory(a *app.App) *history {
	h := &history{app: a, world: a.World(), clock: ecs.ReadResource[app.Clock](a.World()), hashEvery: 1, wrong: noFrame}
	h.source = h.supply
	h.after = func() { h.afterTick(false) }
	return h
}

// now returns the next frame that the world would run.
func (h *history) now() int { return int(h.clock.Tick - h.origin) }

func (h *history) tickOf(frame int) uint64 { return h.origin + uint64(frame) }

// begin starts afresh from the world as it is, which is that before a frame.
func (h *history) begin(frame int) {
	h.dropSteps(len(h.steps))
	h.origin = h.clock.Tick - uint64(frame)
	h.first = frame
	h.settled = frame
	h.received = frame
	h.wrong = noFrame
	h.agreed = h.clock.Tick
	h.app.Outlet().Confirm(h.clock.Tick)
	h.keepWorld(frame)
}

// step returns a frame from first on, which it adds if need be.
func (h *history) step(frame int) *step {
	for h.first+len(h.steps) <= frame {
		s := takeSpare(&h.spareSteps)
		s.parts = s.parts[:0]
		s.hasChecksum = false
		h.steps = append(h.steps, s)
	}
	return h.steps[frame-h.first]
}

func takeSpare[T any](spares *[]*T) *T {
	n := len(*spares)
	if n == 0 {
		return new(T)
	}
	spare := (*spares)[n-1]
	*spares = (*spares)[:n-1]
	return spare
}

func (h *history) keepWorld(frame int) {
	s := h.step(frame)
	if s.world == nil {
		s.world = takeSpare(&h.spareWorlds)
	}
	h.world.Snapshot(s.world)
	h.lastKept = frame
}

func (h *history) dropWorld(s *step) {
	if s.world != nil {
		h.spareWorlds = append(h.spareWorlds, s.world)
	}
	s.world = nil
}

// dropSteps drops the oldest n.
func (h *history) dropSteps(n int) {
	for _, s := range h.steps[:n] {
		h.dropWorld(s)
	}
	h.spareSteps = append(h.spareSteps, h.steps[:n]...)
	h.steps = slices.Delete(h.steps, 0, n)
	h.first += n
}

// receive takes the final input of the next frame that had none.
func (h *history) receive(final *input.Tick) {
	s := h.step(h.received)
	if h.received < h.now() && !sameInput(&s.input, final) {
		h.wrong = min(h.wrong, h.received)
	}
	s.input.CopyFrom(final)
	h.received++
}

// supply is the source of every tick's input, live or run again.
func (h *history) supply(_ uint64, in *input.Tick) {
	frame := h.now()
	s := h.step(frame)
	if frame >= h.received {
		h.guess(frame, &s.input)
	}
	in.CopyFrom(&s.input)
}

// afterTick hashes, confirms and copies the world, as far as each is likely to be of use. Neither a
// hash nor a copy of a predicted tick is while every guess is wrong, as when a stick keeps moving.
func (h *history) afterTick(live bool) {
	now := h.now()
	isFinal := now <= h.received
	mayHold := isFinal || h.streak < 2
	if now > h.settled {
		s := h.step(now - 1)
		s.parts = s.parts[:0]
		if (now-1)%h.hashEvery == 0 && mayHold && (live || isFinal && now-h.lastHashed > hashSpacing) {
			s.parts = h.world.AppendHashParts(s.parts)
		}
	}
	if isFinal {
		h.confirm(now)
	}
	if now == h.received || !isFinal && mayHold && (live || now-h.lastKept >= snapshotSpacing) {
		h.keepWorld(now)
	}
	if live {
		h.prune()
	}
}

// confirm settles the frames before one.
func (h *history) confirm(frame int) {
	for ; h.settled < frame; h.settled++ {
		s := h.step(h.settled)
		if len(s.parts) > 0 {
			h.lastHashed = h.settled
		}
		h.confirmed(h.settled, s)
	}
	h.app.Outlet().Confirm(h.tickOf(h.settled))
}

// settle runs again what was guessed wrongly, and confirms the frames whose input is final. It
// reports whether there was a wrong guess.
func (h *history) settle() (rolledBack bool, err error) {
	now := h.now()
	final := min(h.received, now)
	rolledBack = h.wrong != noFrame
	h.streak++
	if !rolledBack {
		h.streak = 0
	}
	needsRest := h.app.Outlet().NeedsRest(h.tickOf(final))
	if rolledBack || needsRest {
		event.Publish(h.app.Bus(), online.Correcting{})
		if needsRest { // a save waits, so stop at each confirmed tick
			err = h.rewind()
		}
		if err == nil && h.wrong < now {
			h.confirm(min(h.wrong, final))
			err = h.rerun(h.wrong, now)
		}
		event.Publish(h.app.Bus(), online.Corrected{})
	}
	if err == nil {
		h.confirm(final)
		h.prune()
	}
	return rolledBack, err
}

// rewind takes the world back to the last frame whose input is final, and confirms all up to it.
func (h *history) rewind() error {
	now := h.now()
	final := min(h.received, now)
	if h.settled < now {
		if err := h.rerun(h.settled, final); err != nil {
			return err
		}
	}
	h.confirm(final)
	h.wrong = final
	if final == now {
		h.wrong = noFrame
	}
	return nil
}

// rerun runs the world up to frame to, from the newest snapshot that is not after frame from.
func (h *history) rerun(from, to int) error {
	for h.step(from).world == nil {
		from--
	}
	for _, later := range h.steps[from-h.first+1:] {
		h.dropWorld(later)
	}
	h.lastKept = from
	h.wrong = noFrame
	return input.Resimulate(h.app, app.Resimulation{From: h.step(from).world, Ticks: to - from, After: h.after}, h.source)
}

// prune drops the steps that no rollback can need.
func (h *history) prune() {
	keep := h.settled
	if h.settled < h.now() || h.settled == h.received {
		for keep > h.first && h.step(keep).world == nil {
			keep--
		}
	}
	h.dropSteps(min(keep-h.first, len(h.steps)))
}
