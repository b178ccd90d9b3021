package server

import (
	"context"
	"errors"
	"runtime"
	"time"
)

// settledAfter is how many runs a match has before its cost is believed.
const settledAfter = 10

var errFull = errors.New("the server is full")

// load is what rooms cost, in shares of the time of all CPUs.
type load struct {
	measured int     // how many matches have run long enough to tell
	total    float64 // of those
	busy     float64 // what all ticks have lately taken, by the clock
	typical  float64 // their mean, or the last that there was; zero before any match
}

// smoothed returns a match's cost with its nth sample: the mean so far, and later that of the last
// few dozen. A sample counts for at most four times the mean, since a pause of the whole process
// is no cost of the room that it hits.
func smoothed(cost, sample time.Duration, n int64) time.Duration {
	if n > 1 {
		sample = min(sample, 4*cost+time.Microsecond)
	}
	return cost + (sample-cost)/time.Duration(min(n, 32))
}

// measureLoad adds up what the matches' ticks have lately taken. The caller holds the lock.
func (s *Rooms) measureLoad() {
	step := s.step()
	now := load{typical: s.load.typical, busy: s.load.busy}
	for m := range s.matches {
		if m.runs.Load() >= settledAfter {
			now.measured++
			now.total += float64(min(time.Duration(m.cost.Load()), step)) / float64(step) // it has one goroutine
		}
	}
	now.total /= float64(runtime.GOMAXPROCS(0))
	if now.measured > 0 {
		now.typical = now.total / float64(now.measured)
	}
	now.total = max(now.total, now.busy) // which has the peaks that smoothing leaves out
	s.load = now
}

// measureBusy takes in the time that all ticks have had since the last sweep.
func (s *Rooms) measureBusy(elapsed time.Duration) {
	const sweeps = 8 // that it is smoothed over
	share := float64(s.meters.busy.Swap(0)) / float64(max(elapsed, sweepEvery)) / float64(runtime.GOMAXPROCS(0))
	s.load.busy += (min(share, 1) - s.load.busy) / sweeps
}

func (s *Rooms) step() time.Duration { return time.Second / time.Duration(s.options.Game.TickRate) }

// loadWith returns the load that so many rooms will bring. One that has yet to be measured, as
// while its players wait, counts as typical, so that a burst of rooms cannot overfill the server.
func (s *Rooms) loadWith(rooms int) float64 {
	return s.load.total + float64(float64(max(rooms-s.load.measured, 0))*s.load.typical)
}

// fullness returns how near the server is to refusing rooms, from 0 to 1.
func (s *Rooms) fullness() float64 {
	return min(max(float64(len(s.rooms))/float64(s.options.MaxRooms), s.loadWith(len(s.rooms))/s.options.MaxLoad), 1)
}

// checkCapacity returns why no room can be opened now, or nil. The caller holds the lock.
func (s *Rooms) checkCapacity() error {
	switch {
	case s.draining:
		return errDraining
	case len(s.rooms) >= s.options.MaxRooms:
		return errFull
	case len(s.rooms) > 0 && s.loadWith(len(s.rooms)+1) > s.options.MaxLoad:
		return errFull
	}
	return nil
}

// awaitFirstLoad holds new rooms back while the server's very first match shows what one costs.
func (s *Rooms) awaitFirstLoad(ctx context.Context) {
	const patience = time.Second
	for start := time.Now(); ctx.Err() == nil && time.Since(start) < patience; time.Sleep(s.step()) {
		s.mu.Lock()
		if s.load.typical == 0 {
			s.measureLoad()
		}
		unknown := s.load.typical == 0 && len(s.matches) > 0
		s.mu.Unlock()
		if !unknown {
			return
		}
	}
}
