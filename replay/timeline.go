package replay

import (
	"slices"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// Timeline is the resource, outside the simulation, that keeps snapshots of the
// recent past and goes back to them. It takes one before every tick if they fit in
// MaxBytes, and else spaces them out. After going back, the later ones are kept
// until the next tick runs.
//
// Use it between ticks, or from a per-frame system that asked for the whole world.
type Timeline struct {
	// On has snapshots taken. Turned off, it frees them at the next tick.
	On bool
	// Length is how much of the game's time is kept. It starts at 20 seconds.
	Length time.Duration
	// MaxBytes bounds the memory of all the snapshots. It starts at 256 MiB.
	MaxBytes int

	app     *app.App
	entries []entry // oldest first
	bytes   int     // of all entries
	size    int     // of the latest snapshot, kept or not
	now     uint64  // how many ticks have led to the world as it is
	due     uint64  // when the next snapshot is
	at      int     // the entry that the world was rewound to, or -1 in the present
}

type entry struct {
	*ecs.Snapshot
	when  uint64
	bytes int
}

// Plugin provides the resource [Timeline], turned off. Using it again does nothing.
func Plugin(a *app.App) error {
	if ecs.HasResource[Timeline](a.World()) {
		return nil
	}
	t := &Timeline{Length: 20 * time.Second, MaxBytes: 256 << 20, app: a, at: -1}
	ecs.Provide(a.World(), t)
	event.Subscribe(a.Bus(), t.beforeTick)
	event.Subscribe(a.Bus(), func(app.Ticked) { t.now++ })
	return nil
}

func (t *Timeline) beforeTick(app.Ticking) {
	if t.at >= 0 { // play resumes in the past, so the old future is dropped
		t.drop(t.at+1, len(t.entries))
		t.at = -1
		t.due = t.now + t.spacing()
	}
	switch {
	case !t.On:
		t.entries = nil
		t.bytes = 0
		t.size = 0
		t.due = 0
	case t.now >= t.due:
		t.snapshot()
	}
}

// length returns Length in ticks.
func (t *Timeline) length() uint64 {
	return uint64(max(t.Length.Seconds(), 0) * float64(t.app.TickRate()))
}

// spacing returns the fewest ticks between snapshots at which Length fits.
func (t *Timeline) spacing() uint64 {
	gaps := uint64(max(t.MaxBytes/max(t.size, 1)-1, 1))
	return max((t.length()+gaps-1)/gaps, 1)
}

// snapshot takes a snapshot, reusing the memory of one that is too old or does not fit.
func (t *Timeline) snapshot() {
	var s *ecs.Snapshot
	length := t.length()
	for len(t.entries) > 0 && (t.bytes+t.size > t.MaxBytes || t.now-t.entries[0].when > length) {
		s = t.entries[0].Snapshot
		t.drop(0, 1)
	}
	if s == nil {
		s = new(ecs.Snapshot)
	}
	t.app.World().Snapshot(s)
	t.size = s.Bytes()
	t.entries = append(t.entries, entry{s, t.now, t.size})
	t.bytes += t.size
	t.due = t.now + t.spacing()

	// The world may have grown since the last snapshot.
	for len(t.entries) > 0 && t.bytes > t.MaxBytes {
		t.drop(0, 1)
	}
}

func (t *Timeline) drop(from, to int) {
	for _, m := range t.entries[from:to] {
		t.bytes -= m.bytes
	}
	t.entries = slices.Delete(t.entries, from, to)
}

// Len returns the number of snapshots.
func (t *Timeline) Len() int { return len(t.entries) }

// Bytes returns the memory that they take, as [ecs.Snapshot.Bytes] counts it.
func (t *Timeline) Bytes() int { return t.bytes }

func (t *Timeline) latest() uint64 {
	if t.at < 0 {
		return t.now
	}
	return t.entries[len(t.entries)-1].when
}

// Position returns how many ticks the world is behind the latest that has run, and
// the furthest that it could be.
func (t *Timeline) Position() (back, maxBack int) {
	if len(t.entries) == 0 {
		return 0, 0
	}
	return int(t.latest() - t.now), int(t.latest() - t.entries[0].when)
}

// Seek restores the snapshot nearest to a number of ticks behind the latest, and
// publishes [app.Restored]. Zero comes back to the present. It does not pause.
func (t *Timeline) Seek(back int) {
	if !t.leavePresent() {
		return
	}
	nearest := 0
	minOff := 0
	for i, m := range t.entries {
		off := int(t.latest()-m.when) - max(back, 0)
		off = max(off, -off)
		if i == 0 || off <= minOff {
			nearest = i
			minOff = off
		}
	}
	t.restore(nearest)
}

// Skip is Seek by a number of snapshots from here: -1 is the one before.
func (t *Timeline) Skip(n int) {
	if t.leavePresent() {
		t.restore(t.at + min(max(n, -t.at), len(t.entries)-1-t.at))
	}
}

// leavePresent keeps the present, to come back to. It reports whether there is
// anywhere to go.
func (t *Timeline) leavePresent() bool {
	if t.at < 0 && len(t.entries) > 0 {
		t.snapshot()
		t.at = len(t.entries) - 1
	}
	return t.at >= 0
}

func (t *Timeline) restore(i int) {
	if i != t.at {
		t.at = i
		t.now = t.entries[i].when
		_ = t.app.Restore(func(w *ecs.World) error { // which cannot fail
			w.Restore(t.entries[i].Snapshot)
			return nil
		})
	}
}
