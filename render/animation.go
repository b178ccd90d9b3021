package render

import (
	"math"
	"sync/atomic"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
)

// Animate is the name of the system that plays animations, in phase [app.PostTick].
const Animate = "render.animate"

// Animation plays a clip of a [Sheet] on an entity's [Sprite], whose Image, Src
// and Origin it sets at the end of each tick. It is part of the simulation, so
// it also runs where nothing is drawn.
//
// Changing Sheet or Clip starts the new clip from its beginning. Setting them to
// what they already are changes nothing, so a system may do that on every tick.
type Animation struct {
	// Sheet is an id in [Sheets]. With zero the animation does nothing.
	Sheet asset.ID
	// Clip is an Aseprite tag or a [GridClip]. The empty name plays every frame.
	Clip string
	// Time is the seconds played since the clip began, or last began again. Give
	// new entities different times to keep a crowd out of step.
	Time float64
	// Speed scales time. Zero means 1, and a negative speed is the same as Paused.
	Speed float32
	// Origin is the sprite's origin, measured from the centre of an untrimmed frame.
	Origin geom.Vec2
	// Frame is the index in the sheet of the frame on show. It is for reading.
	Frame int32
	// Once stops the clip at its end, which for a ping-pong is its first frame.
	// A tag with a repeat count stops after that count in any case.
	Once   bool
	Paused bool
	// Finished says that the clip has stopped at its end. It is for reading.
	Finished bool

	playing uint64 // the sheet and clip that Time belongs to; zero before the first tick
}

// Restart plays the clip again from its beginning.
func (a *Animation) Restart() { a.Time, a.Finished, a.playing = 0, false, 0 }

// AnimationFinished is the event sent once when a clip stops at its end, after
// its last frame has been shown for its whole time.
type AnimationFinished struct {
	Entity ecs.Entity
	Clip   string
}

// timeSlack is the seconds within which two moments are one, so that rounding
// never holds a frame for a tick too long.
const timeSlack = 1e-6

// advance moves on by a tick, and reports whether that finished the clip.
func (a *Animation) advance(c *clip, step float64) bool {
	switch key := max(uint64(a.Sheet)^c.key, 1); {
	case a.playing == 0:
		a.playing = key
	case a.playing != key:
		a.playing, a.Time, a.Finished = key, 0, false
	case !a.Paused && a.Speed >= 0:
		if a.Speed != 0 {
			step = float64(step * float64(a.Speed))
		}
		a.Time += step
	}
	if !(a.Time >= 0 && a.Time < 1e12) {
		a.Time = 0
	}
	stops, was := a.Once || c.finite, a.Finished
	if a.Finished = stops && a.Time+timeSlack >= c.stop; a.Finished {
		a.Time, a.Frame = c.stop, c.last
		return !was
	}
	at := a.Time + timeSlack
	if cycle := c.ends[len(c.ends)-1]; at >= cycle {
		if at = math.Mod(at, cycle); !stops {
			a.Time = max(at-timeSlack, 0)
		}
	}
	a.Frame = c.frameAt(at)
	return false
}

// frameAt returns the frame that shows at a time within the cycle. Its first guess is
// right if the frames are of one length, so a crowd out of step costs no missed branch.
func (c *clip) frameAt(at float64) int32 {
	i := min(int(at*c.pace), len(c.ends)-1)
	for i > 0 && c.ends[i-1] > at {
		i--
	}
	for c.ends[i] <= at {
		i++
	}
	return c.frames[i]
}

type animated struct {
	Entities   []ecs.Entity
	Animations []Animation
	Sprites    []Sprite `ecs:"optional"`
}

// animator is the system [Animate].
type animator struct {
	store    *asset.Store
	sheets   *asset.Cache[*Sheet]
	clock    *app.Clock
	finished *ecs.Sender[AnimationFinished]
	faulty   atomic.Bool // some sheet or clip is missing
}

func animate(s *app.Setup) func() {
	store, q := ecs.ReadResource[asset.Store](s), ecs.QueryOf[animated](s)
	an := &animator{store: store, sheets: Sheets(store), clock: ecs.ReadResource[app.Clock](s), finished: ecs.SenderOf[AnimationFinished](s)}
	body := an.play
	return func() {
		if q.Parallel(body); an.faulty.Swap(false) {
			s.Fail(an.firstFault(q))
		}
	}
}

func (an *animator) play(chunk animated, t *ecs.Task) {
	step := 1 / math.Round(1/float64(an.clock.Step)) // without the rounding of a float32
	var known sheetMemo
	for i := range chunk.Animations {
		a := &chunk.Animations[i]
		if a.Sheet == 0 {
			continue
		}
		sheet := known.get(an.sheets, a.Sheet)
		c := sheet.clip(a.Clip)
		if c == nil {
			an.faulty.Store(true)
			continue
		}
		if a.advance(c, step) {
			an.finished.SendIn(t, AnimationFinished{chunk.Entities[i], a.Clip})
		}
		if chunk.Sprites != nil {
			sprite, frame := &chunk.Sprites[i], &sheet.frames[a.Frame]
			sprite.Image, sprite.Src, sprite.Origin = sheet.image, frame.src, a.Origin.Add(frame.center)
		}
	}
}

// firstFault looks again on one thread, so that the error is the same in every run.
func (an *animator) firstFault(q *ecs.Query[animated]) error {
	for chunk := range q.Chunks() {
		for _, a := range chunk.Animations {
			if a.Sheet == 0 {
				continue
			}
			sheet, err := an.sheets.Get(a.Sheet)
			if err != nil {
				return err
			}
			if sheet.clip(a.Clip) == nil {
				return asset.Errorf(an.store.Name(a.Sheet), 0, "the sheet has no clip %q%s", a.Clip, suggest.Hint(a.Clip, sheet.Clips()))
			}
		}
	}
	return nil
}

// sheetMemo spares the store's lock for the sheets already seen in a chunk.
type sheetMemo [64]struct {
	id    asset.ID
	sheet *Sheet
}

// get returns nil for a sheet that cannot be loaded.
func (m *sheetMemo) get(sheets *asset.Cache[*Sheet], id asset.ID) *Sheet {
	slot := &m[id%asset.ID(len(m))]
	if slot.id != id {
		slot.id = id
		slot.sheet, _ = sheets.Get(id)
	}
	return slot.sheet
}
