package render

import (
	"math"
	"sync/atomic"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/online"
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
	// Clip is an Aseprite tag, a frame or a run of an atlas, or a [GridClip]. The empty name plays every frame.
	Clip string
	// Time is the seconds played since the clip began, or last began again. Give
	// new entities different times to keep a crowd out of step.
	Time float64
	// Speed scales time. Zero or less is the same as Paused.
	Speed float32 `default:"1"`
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

	filled bool `default:"filled"`
}

// Restart plays the clip again from its beginning.
func (a *Animation) Restart() {
	a.Time = 0
	a.Finished = false
	a.playing = 0
}

// AnimationFinished is the event sent once when a clip stops at its end, after
// its last frame has been shown for its whole time.
type AnimationFinished struct {
	Entity ecs.Entity
	Clip   string
}

// timeEpsilon, in seconds, is added to a time before its frame is looked up, so that
// rounding in a sum of ticks never holds a frame for one tick too long. It is far
// above that rounding, and a thousandth of the shortest frame.
const timeEpsilon = 1e-6

// advance moves on by a tick, and reports whether that finished the clip.
func (a *Animation) advance(c *clip, step float64) bool {
	if !a.filled {
		*a = ecs.WithDefaults(*a)
	}

	// Move the time. A clip's first tick shows it at the time it starts from.
	key := max(uint64(a.Sheet)^c.key, 1)
	switch {
	case a.playing == 0: // new or restarted: keep the Time that the game set
		a.playing = key
	case a.playing != key: // the game chose another clip
		a.playing = key
		a.Time = 0
		a.Finished = false
	case !a.Paused && a.Speed > 0:
		a.Time += float64(step * float64(a.Speed))
	}
	if !(a.Time >= 0 && a.Time < 1e12) { // NaN too
		a.Time = 0
	}

	// Stop at the end, if the clip has one.
	stops := a.Once || c.finite
	wasFinished := a.Finished
	a.Finished = stops && a.Time+timeEpsilon >= c.stopTime
	if a.Finished {
		a.Time = c.stopTime
		a.Frame = c.stopFrame
		return !wasFinished
	}

	// Wrap into the cycle. A clip that stops keeps its whole time, which counts its repeats.
	at := a.Time + timeEpsilon
	if cycle := c.ends[len(c.ends)-1]; at >= cycle {
		at = math.Mod(at, cycle)
		if !stops {
			a.Time = max(at-timeEpsilon, 0)
		}
	}
	a.Frame = c.frameAt(at)
	return false
}

// frameAt returns the frame that shows at a time within the cycle. Its first guess is
// right if the frames are of one length, so a crowd out of step costs no missed branch.
func (c *clip) frameAt(at float64) int32 {
	i := min(int(at*c.meanFPS), len(c.ends)-1)
	for i > 0 && c.ends[i-1] > at {
		i--
	}
	for c.ends[i] <= at {
		i++
	}
	return c.frames[i]
}

type animationColumns struct {
	Entities   []ecs.Entity
	Animations []Animation
	Sprites    []Sprite `ecs:"optional"`
}

// animator is the system [Animate].
type animator struct {
	store     *asset.Store
	sheets    *asset.Cache[*Sheet]
	clock     *app.Clock
	finished  *ecs.Sender[AnimationFinished]
	authority online.Authority
	failed    atomic.Bool // some sheet or clip is missing
}

func animate(s *app.Setup) func() {
	store := ecs.ReadResource[asset.Store](s)
	q := ecs.QueryOf[animationColumns](s)
	an := &animator{
		store:     store,
		sheets:    Sheets(store),
		clock:     ecs.ReadResource[app.Clock](s),
		finished:  ecs.SenderOf[AnimationFinished](s),
		authority: online.AuthorityOf[Animation](s),
	}
	body := an.play
	return func() {
		q.Parallel(body)
		failed := an.failed.Swap(false)
		if failed {
			s.Fail(an.firstError(q))
		}
	}
}

func (an *animator) play(chunk animationColumns, t *ecs.Task) {
	step := 1 / math.Round(1/float64(an.clock.Step)) // without the rounding of a float32
	var known sheetCache
	for i := range chunk.Animations {
		a := &chunk.Animations[i]
		if a.Sheet == 0 {
			continue
		}
		sheet := known.get(an.sheets, a.Sheet)
		c := sheet.clip(a.Clip)
		if c == nil {
			an.failed.Store(true)
			continue
		}
		if a.advance(c, step) && an.authority.Decides(chunk.Entities[i]) {
			an.finished.SendIn(t, AnimationFinished{chunk.Entities[i], a.Clip})
		}
		if chunk.Sprites != nil {
			sprite, frame := &chunk.Sprites[i], &sheet.frames[a.Frame]
			sprite.Image = sheet.image
			sprite.Src = frame.src
			sprite.Origin = a.Origin.Add(frame.center)
		}
	}
}

// firstError looks again on one thread, so that the error is the same in every run.
func (an *animator) firstError(q *ecs.Query[animationColumns]) error {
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

// sheetCache is a direct-mapped cache, which spares the store's lock for the sheets
// already seen in a chunk.
type sheetCache [64]struct {
	id    asset.ID
	sheet *Sheet
}

// get returns nil for a sheet that cannot be loaded.
func (m *sheetCache) get(sheets *asset.Cache[*Sheet], id asset.ID) *Sheet {
	slot := &m[id%asset.ID(len(m))]
	if slot.id != id {
		slot.id = id
		slot.sheet, _ = sheets.Get(id)
	}
	return slot.sheet
}
