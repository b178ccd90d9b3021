package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

const (
	// beats is how many times in a tick's length some rooms are due. Few beats spare the CPU
	// its sleeps and wakings; more than one leaves a gap for what else there is to do.
	beats = 4
	// maxCatchUp is how far a match catches up after a delay.
	maxCatchUp = 250 * time.Millisecond
	// setUpFactor is how many times MaxTick a set-up may take, as it may make a level.
	setUpFactor = 6
	// maxSetUpTurn is how long one set-up may keep the next waiting.
	maxSetUpTurn = 100 * time.Millisecond
	// abandonAfter is how long a match that was told to end has to do so.
	abandonAfter = time.Second

	failureNotice = "the match has failed on the server"
)

// match is one run of the game in a room, on a goroutine of its own.
type match struct {
	// These are shared with that goroutine.
	stop     atomic.Bool
	runs     atomic.Int64 // of a tick, or of a batch of them
	busy     atomic.Bool  // in the game's code
	cost     atomic.Int64 // the nanoseconds of a tick, smoothed
	overdue  atomic.Bool  // it has been busy for too long
	pending  atomic.Int32 // the length of arrivals, so that a tick with none takes no lock
	mu       sync.Mutex
	arrivals []*guest

	room *room
	log  *slog.Logger

	// These need the server's lock.
	game     online.RoomMatch // nil until it is set up
	playing  bool
	seenRuns int64
	stuckFor time.Duration // counted in sweeps, so that a stall of the whole process does not count
}

// beginMatch starts a room's next match. The caller holds the lock.
func (s *Rooms) beginMatch(r *room) {
	m := &match{room: r, log: s.log.With("room", r.label())}
	r.match = m
	r.begunAt = time.Now()
	for _, member := range r.members {
		if member.lobbyless {
			m.offer(member.guest)
		}
	}
	s.matches[m] = true
	go s.run(m)
}

func (m *match) offer(g *guest) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.arrivals = slices.DeleteFunc(m.arrivals, func(old *guest) bool { return old.ended.Load() })
	m.arrivals = append(m.arrivals, g)
	m.pending.Store(int32(len(m.arrivals)))
}

// accept is [online.RoomSetup.Accept].
func (m *match) accept() online.Guest {
	if m.pending.Load() == 0 {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.arrivals[0]
	m.arrivals = slices.Delete(m.arrivals, 0, 1)
	m.pending.Store(int32(len(m.arrivals)))
	return g
}

// run is a match's goroutine.
func (s *Rooms) run(m *match) {
	var game online.RoomMatch
	failure := m.protect(func() (err error) {
		game, err = s.setUp(m)
		return err
	})
	if failure == nil {
		s.announce(m, game)
		failure = m.protect(func() error { return s.play(m, game) })
	}
	if m.overdue.Load() {
		failure = cmp.Or(failure, s.errOverdue())
	}

	// The players hear of a failure first, since closing the game tells them that all went well.
	if failure != nil {
		s.mu.Lock()
		s.fail(m)
		s.mu.Unlock()
	}
	var recording string
	if game != nil {
		err := m.protect(func() (err error) {
			m.busy.Store(true)
			recording, err = game.Close(failure != nil)
			return err
		})
		if err != nil {
			m.log.Warn("a match did not close well", "cause", err.Error())
		}
	}
	if failure != nil {
		m.log.Error("room failed", "cause", failure.Error(), "recording", recording)
	}
	s.endMatch(m)
}

// protect makes a panic the failure of one match.
func (m *match) protect(run func() error) (err error) {
	defer func() {
		m.busy.Store(false)
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	return run()
}

func (s *Rooms) errOverdue() error {
	return fmt.Errorf("the room has kept the server busy for over %v: is this an endless loop?", s.options.MaxTick)
}

// setUp makes a match's game. Set-ups take turns, and rest in between, so that a burst of
// them has only the time that ticks leave.
func (s *Rooms) setUp(m *match) (online.RoomMatch, error) {
	s.setUpTurn <- struct{}{}
	start := time.Now()
	next := time.AfterFunc(maxSetUpTurn, func() { <-s.setUpTurn })
	defer func() {
		s.mu.Lock()
		busy := min(s.load.total, 0.9)
		s.mu.Unlock()
		if next.Stop() {
			next.Reset(time.Duration(float64(time.Since(start)) * busy / (1 - busy)))
		}
	}()
	poll := func() error {
		runtime.Gosched()
		if m.overdue.Load() {
			return s.errOverdue()
		}
		return nil
	}
	m.busy.Store(true)
	return s.options.NewMatch(online.RoomSetup{Code: m.room.code, Properties: m.room.options.Properties, Accept: m.accept, Poll: poll, Log: m.log})
}

// announce tells the players that their match is there.
func (s *Rooms) announce(m *match, game online.RoomMatch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.game = game
	m.playing = true
	m.stuckFor = 0
	m.room.matches++
	for _, member := range m.room.members {
		member.ready = false
	}
	s.changed(m.room)
}

// play runs a match's ticks on time, until it is over. Times count from the server's epoch.
func (s *Rooms) play(m *match, game online.RoomMatch) error {
	step := s.step()
	now := time.Since(s.epoch)
	due := now + step/beats
	var cost time.Duration
	for !m.stop.Load() {
		if due > now {
			time.Sleep(due - now)
		} else {
			runtime.Gosched() // the rooms that are on time go first
		}

		// Run a batch of ticks, and measure it.
		start := time.Since(s.epoch)
		m.busy.Store(true)
		ticks, over, err := game.Run()
		m.busy.Store(false)
		if over || err != nil {
			return err
		}
		now = time.Since(s.epoch)
		took := (now - start) / time.Duration(ticks)
		period := step * time.Duration(ticks)
		s.meters.ticked(ticks, took, now > due+step)
		if runs := m.runs.Add(1); runs == 1 {
			// Take this room's beat. The first run is no sample of the rest.
			gap := step / beats
			due = now.Truncate(period) + gap*time.Duration(m.room.number%uint64(beats*ticks))
		} else {
			cost = smoothed(cost, took, runs-1)
			m.cost.Store(int64(cost))
		}

		// A match that is far behind skips whole periods, and so keeps its beat.
		due += period
		if now-due > maxCatchUp {
			due += (now - due).Truncate(period)
		}
	}
	return nil
}

// watch ends the room of a match that has been in one tick for too long. The caller holds the lock.
func (s *Rooms) watch(m *match) {
	if runs := m.runs.Load(); runs != m.seenRuns || !m.busy.Load() {
		m.seenRuns = runs
		m.stuckFor = 0
		return
	}
	m.stuckFor += sweepEvery
	limit := s.options.MaxTick
	if m.game == nil {
		limit *= setUpFactor
	}
	if m.stuckFor > limit {
		m.overdue.Store(true)
		s.fail(m)
	}

	// Lua stops when it is told to. Go cannot be made to, so its goroutine is left behind.
	if m.stuckFor > limit+abandonAfter {
		delete(s.matches, m)
		s.meters.abandoned.Add(1)
		s.sockets.Go(func() {
			var recording string
			if m.game != nil {
				recording, _ = m.game.Abandon() // then there is no name to log
			}
			m.log.Error("room failed", "cause", s.errOverdue().Error()+" It cannot be stopped: restart the server.", "recording", recording)
		})
	}
}

// fail closes a match's room, and tells its players. The cause is for the log alone.
func (s *Rooms) fail(m *match) {
	if !m.room.closed {
		s.meters.failed.Add(1)
		s.closeRoom(m.room, lobby.Reply{Error: failureNotice})
	}
}

// endMatch lets a room wait for its next match.
func (s *Rooms) endMatch(m *match) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.matches, m)
	r := m.room
	r.match = nil
	for _, member := range slices.Backward(r.members) {
		if member.guest != nil {
			member.guest.Close()
		}
		if member.lobbyless {
			s.removeMember(member, lobby.Reply{})
		}
	}
	s.changed(r)
}
