package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// flushEvery bounds what a crash loses.
const flushEvery = 250 * time.Millisecond

// Worlds turns the whole world into bytes and back, as *save.Saves does. With it, a
// recording goes on through a load or a rewind.
type Worlds interface {
	Encode() ([]byte, error)
	Decode([]byte) error
}

// RecordOptions configures [Record].
type RecordOptions struct {
	Header
	// HashEvery is the number of ticks between checkpoints. Zero means 60.
	HashEvery int
	// Worlds may be nil. A load or a rewind then marks the recording as edited.
	Worlds Worlds
}

// Recorder writes a recording of an app.
type Recorder struct {
	options RecordOptions
	app     *app.App
	world   *ecs.World
	input   *input.Map
	cancels []func()

	ticks       int
	ticking     bool // a tick has begun and not ended
	restored    bool // since the last record
	edited      bool
	confirmedAt int            // the value of ticks at the last checkpoint of a confirmed tick
	checked     bool           // nothing has been recorded since the last checkpoint
	parts       []ecs.HashPart // of that checkpoint
	scratch     []ecs.HashPart

	mu      sync.Mutex // for records, which the flusher takes from
	records encoder

	stop    chan struct{}
	flushed chan error
}

// Record starts an app, and records it to out until [Recorder.Close]. It writes
// from another goroutine, four times a second once there has been a tick, and
// calls the method Sync if out has one.
func Record(a *app.App, out io.Writer, options RecordOptions) (*Recorder, error) {
	if options.HashEvery < 0 {
		panic(fmt.Sprintf("replay: HashEvery is %d: use zero for the default", options.HashEvery))
	}
	if err := cmp.Or(input.Plugin(a), a.Start()); err != nil {
		return nil, err
	}
	w := a.World()
	r := &Recorder{options: options, app: a, world: w, input: ecs.ResourceOf[input.Map](w), stop: make(chan struct{}), flushed: make(chan error)}
	r.options.HashEvery = cmp.Or(options.HashEvery, 60)
	r.records.names = map[partName]int{}

	start, err := options.begin(a)
	if err != nil {
		return nil, err
	}

	// A game that is already under way cannot be rebuilt from its seed: store its world.
	// A client of a rollback match starts with the world that its server has yet to send.
	r.restored = ecs.ReadResource[app.Clock](w).Tick > 0
	if r.restored || !r.predicts() {
		r.checkpoint()
	}
	r.cancels = []func(){
		event.Subscribe(a.Bus(), r.beforeTick),
		event.Subscribe(a.Bus(), r.afterTick),
		event.Subscribe(a.Bus(), r.afterRestore),
		event.Subscribe(a.Bus(), r.afterConfirmed),
		event.Subscribe(a.Bus(), func(e app.Edited) { r.markEdited(e.Why) }),
	}
	go r.flush(out, start)
	return r, nil
}

// begin returns the first bytes of an app's recording, with the rest of the header filled in.
func (h Header) begin(a *app.App) ([]byte, error) {
	h.Simulation = Simulation()
	h.TickRate = a.TickRate()
	h.Began = a.Began().UTC()
	h.Actions = ecs.ReadResource[input.Map](a.World()).TickActions()
	if len(h.Actions) > maxActions {
		return nil, fmt.Errorf("the game has %d actions, and a recording holds up to %d", len(h.Actions), maxActions)
	}
	header, err := json.Marshal(h)
	return wire.AppendBlock(wire.Recording.Begin(), headerBlock, header), err
}

func (r *Recorder) write(add func(*encoder)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	add(&r.records)
}

func (r *Recorder) markEdited(why string) {
	if !r.edited {
		r.edited = true
		r.write(func(e *encoder) { e.begin(editRecord).Text(why) })
	}
}

// predicts reports whether live ticks are guesses, so that only [Confirmed] ones count.
func (r *Recorder) predicts() bool { return r.app.Outlet().Predicts() }

func (r *Recorder) afterRestore(app.Restored) {
	r.restored = true
	if r.predicts() { // by the next confirmed tick, the world will have gone on
		r.checkpoint()
	}
}

func (r *Recorder) afterConfirmed(c Confirmed) {
	r.addTick(c.Input)
	if len(c.Parts) > 0 && r.ticks-r.confirmedAt >= r.options.HashEvery {
		r.confirmedAt = r.ticks
		r.write(func(e *encoder) { e.checkpoint(c.Parts) })
	}
}

func (r *Recorder) beforeTick(app.Ticking) {
	if r.predicts() {
		return
	}
	if r.ticking {
		r.addTick(r.input.Latest())
		r.markEdited("the game went on after a tick had failed")
	}
	if r.restored {
		r.checkpoint()
	} else if r.checked && !r.edited {
		r.lookForEdits()
	}
	r.ticking = true
}

// lookForEdits notices a per-frame system that has changed the world since the checkpoint.
func (r *Recorder) lookForEdits() {
	r.scratch = appendParts(r.scratch[:0], r.world)
	isEvents := func(p ecs.HashPart) bool { return p.Kind == "events" } // which frames trim
	r.parts = slices.DeleteFunc(r.parts, isEvents)
	r.scratch = slices.DeleteFunc(r.scratch, isEvents)
	if changed := ecs.Differences(r.parts, r.scratch); len(changed) > 0 {
		r.markEdited("changed between ticks: " + strings.Join(changed, ", "))
	}
}

func (r *Recorder) afterTick(app.Ticked) {
	if r.predicts() {
		return
	}
	r.addTick(r.input.Latest())
	if r.ticks%r.options.HashEvery == 0 {
		r.checkpoint()
	}
}

func (r *Recorder) addTick(in *input.Tick) {
	r.ticking = false
	r.checked = false
	r.write(func(e *encoder) {
		e.tick(in)
		r.ticks++
	})
}

func (r *Recorder) checkpoint() {
	if r.restored {
		r.restored = false
		if err := r.addWorld(); err != nil {
			r.markEdited("the world was loaded or rewound, and " + err.Error())
		}
	}
	r.parts = appendParts(r.parts[:0], r.world)
	r.checked = true
	r.write(func(e *encoder) { e.checkpoint(r.parts) })
}

// appendParts appends what a checkpoint holds.
func appendParts(parts []ecs.HashPart, w *ecs.World) []ecs.HashPart {
	return w.AppendDataParts(w.AppendHashParts(parts))
}

func (r *Recorder) addWorld() error {
	if r.options.Worlds == nil {
		return errors.New("there was no way to store it")
	}
	data, err := r.options.Worlds.Encode()
	if err != nil {
		return fmt.Errorf("could not be stored: %w", err)
	}
	r.write(func(e *encoder) { e.begin(worldRecord).Bytes(data) })
	return nil
}

// flush runs beside the game, so that a slow disk never holds up a tick, and a
// game that hangs has still written what came before.
func (r *Recorder) flush(out io.Writer, pending []byte) {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	var err error
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-r.stop:
			last = true
		}

		// Under the lock, only move the new records into a block.
		fresh := false
		r.write(func(e *encoder) {
			e.endRepeats()
			fresh = len(e.out) > 0 && (last || r.ticks > 0)
			if fresh {
				pending = wire.AppendBlock(pending, recordsBlock, e.out)
				e.out = e.out[:0]
			}
		})
		if !fresh {
			continue
		}

		// After an error, records are still taken and dropped, so memory stays bounded.
		if err == nil {
			err = writeThrough(out, pending)
			if err != nil && !last {
				r.app.Logger().Warn("the recording has stopped", "cause", err)
			}
		}
		pending = pending[:0]
	}
	r.flushed <- err
}

func writeThrough(out io.Writer, data []byte) error {
	_, err := out.Write(data)
	if file, ok := out.(interface{ Sync() error }); ok {
		_ = file.Sync() // which pipes refuse
	}
	return err
}

// Close ends the recording, between ticks, and returns the first error in writing
// it. If the last tick failed, that tick is kept, so that playing fails alike.
// Closing again does nothing.
func (r *Recorder) Close() error {
	if r.cancels == nil {
		return nil
	}
	for _, cancel := range r.cancels {
		cancel()
	}
	r.cancels = nil
	if r.ticking {
		r.addTick(r.input.Latest())
	} else if !r.predicts() && (r.restored || !r.checked) {
		r.checkpoint()
	}
	r.write(func(e *encoder) { e.begin(endRecord) })
	close(r.stop)
	return <-r.flushed
}
