package gameplay

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/online"
)

// Tweens is the component that plays several tweens, in turn or together. To start
// again, set new Tweens.
//
// The events name the entity that is changed. For sequences that know nothing of each
// other, give each an entity of its own, with a Target and Despawn.
type Tweens struct {
	// Steps play in order. Each waits for all before it to finish, unless it is Together.
	// One with no field is a pause. One with a name sends [TweenFinished].
	Steps []Tween
	// Target is the entity that is changed by the steps that name none. Zero means this
	// one. If it dies, they finish.
	Target ecs.Entity
	// Loop makes the steps play again for ever, each from the value that its field has then.
	Loop bool
	// Despawn despawns this entity after the last step.
	Despawn bool
	// Name is passed on to the [TweenFinished] that follows the last step.
	Name string
	// Finished is for reading.
	Finished bool

	// The steps are never written, so entities may share them.
	next    int     // the first step that has yet to start
	playing []Tween // copies of those that started last
	carried float32 // the seconds that rounding has taken from the steps so far
}

// StableName keeps the name clear of a game's own.
func (Tweens) StableName() string { return "gameplay.Tweens" }

// sequenceSystem plays each [Tweens].
type sequenceSystem struct {
	tweenSystem
	setup    *app.Setup
	finished *ecs.Sender[TweenFinished]
}

func playSequences(s *app.Setup) func() {
	sq := &sequenceSystem{tweenSystem{s.World(), stepOf(s), map[string]*tweenField{}}, s, ecs.SenderOf[TweenFinished](s)}
	authority := online.AuthorityOf[Tweens](s)
	all := ecs.NodesOf[struct {
		Entity ecs.Entity
		Tweens *Tweens
	}](s)
	return func() {
		for n := range all.All() {
			if !n.Tweens.Finished && authority.Decides(n.Entity) {
				sq.play(n.Tweens, n.Entity)
			}
		}
	}
}

// play moves a sequence on by a tick.
func (sq *sequenceSystem) play(q *Tweens, holder ecs.Entity) {
	target := cmp.Or(q.Target, holder)
	if len(q.playing) == 0 {
		q.startGroup(sq.step)
	}
	busy := false
	for i := range q.playing {
		if t := &q.playing[i]; !t.Finished {
			sq.playStep(t, holder, cmp.Or(t.Target, target))
			busy = busy || !t.Finished
		}
	}
	alive := sq.world.Alive(target)
	if busy && alive {
		return
	}

	// The next group starts on the next tick.
	q.playing = q.playing[:0]
	switch {
	case alive && q.next < len(q.Steps):
	case alive && q.Loop:
		q.next = 0
	default:
		q.Finished = true
		sq.finished.Send(TweenFinished{target, q.Name})
		if q.Despawn {
			sq.setup.Despawn(holder)
		}
	}
}

// startGroup starts the next step, and those that play together with it.
func (q *Tweens) startGroup(step float32) {
	for q.next = max(q.next, 0); q.next < len(q.Steps); q.next++ {
		t := q.Steps[q.next]
		if len(q.playing) > 0 && !t.Together {
			break
		}
		t.carried = q.carried
		q.playing = append(q.playing, t)
	}

	// The longest says when the next starts. Carrying over what rounding takes from it
	// keeps a long sequence on time.
	var longest *Tween
	for i := range q.playing {
		if t := &q.playing[i]; longest == nil || t.Delay+t.Seconds > longest.Delay+longest.Seconds {
			longest = t
		}
	}
	if longest != nil && longest.Seconds > 0 {
		wanted := longest.Seconds + q.carried
		played := float32(float32(max(ticks.In(wanted, step), 1)) * step)
		q.carried = geom.Clamp(wanted-played, -step/2, step/2)
	}
}

func (sq *sequenceSystem) playStep(t *Tween, holder, target ecs.Entity) {
	if t.Field == "" {
		t.played++
		t.Finished = t.played >= ticks.In(t.Delay+t.Seconds+t.carried, sq.step)
	} else if err := sq.advance(t, target); err != nil {
		sq.setup.Fail(fmt.Errorf("the tweens of entity %v: %w", holder, err))
	}
	if t.Finished && t.Name != "" {
		sq.finished.Send(TweenFinished{target, t.Name})
	}
	if t.Finished && t.Despawn {
		sq.setup.Despawn(target)
	}
}
