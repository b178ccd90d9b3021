package platformer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// start is the input that chooses Start on the title screen.
const start = "20 ui_accept 1\n21 ui_accept 0\n"

// pad is what is held for one tick.
type pad struct {
	move        float32
	jump, enter bool
}

// bot finds a way through each level without being hurt. It tries a move, and if
// that ends badly restores the world and tries another.
type bot struct {
	*session
	pads  []pad // by tick
	tried map[[3]int]bool
}

// winningInput returns an input file that plays from the title to the win.
func winningInput(t *testing.T) string {
	b := &bot{session: play(t, start), tried: map[[3]int]bool{}}
	actions := ecs.ResourceOf[input.Map](b.World())
	names := actions.TickActions()
	actions.Supply(func(tick uint64, in *input.Tick) {
		p, now := b.pads[tick], in.Players[0].Actions
		now[slices.Index(names, "move")].X = p.move
		now[slices.Index(names, "jump")].X = level(p.jump)
		now[slices.Index(names, "enter")].X = level(p.enter)
	})
	for _, tag := range []string{"level.hills", "level.cliffs"} {
		b.pads = append(b.pads[:b.tick()], make([]pad, 200)...)
		b.until(tag, 200)
		door := b.at(b.exit()).X
		if !b.search(door, 0, 0) {
			t.Fatalf("the bot finds no way through %s", tag)
		}
		for range 60 {
			b.hold(pad{move: geom.Clamp((door-b.at(b.hero()).X)/40, -1, 1)})
		}
		b.hold(pad{enter: true})
	}
	return b.file()
}

func level(down bool) float32 {
	if down {
		return 1
	}
	return 0
}

func (b *bot) hold(p pad) {
	b.pads = append(b.pads[:b.tick()], p)
	b.must(b.Step(1))
}

// move runs for some ticks and jumps for some, and then waits to land.
type move struct{ run, jump int }

// search reports whether the hero can get to x. Best is the furthest that it has been
// on this path, and stalled how many moves ago that was.
func (b *bot) search(x, best float32, stalled int) bool {
	from := b.at(b.hero())
	key := [3]int{int(from.X / 16), int(from.Y / 16), b.tick() / 16}
	if from.X >= x-40 || stalled > 40 || b.tried[key] {
		return from.X >= x-40
	}
	b.tried[key] = true
	var before ecs.Snapshot
	b.World().Snapshot(&before)
	riding := ecs.LabelsOf(b.World()).InGroup(b.body().Floor, "lift")
	walled := false
	for _, m := range []move{{run: 6}, {90, 30}, {24, 30}, {90, 8}, {}} {
		if m.run == 0 && walled && !riding {
			break // no wait will move a cliff
		}
		if b.try(m) {
			switch to := b.at(b.hero()).X; {
			case m.run > 0 && b.body().WallRight && b.at(b.hero()).Y > from.Y-1:
				walled = true
			case to > best+4 && b.search(x, to, 0), to <= best+4 && b.search(x, best, stalled+1):
				return true
			}
		}
		b.World().Restore(&before)
	}
	return false
}

func (b *bot) body() *collision.Body { return ecs.ReaderOf[collision.Body](b.World()).Get(b.hero()) }

// try reports whether a move ends on the ground and unhurt.
func (b *bot) try(m move) bool {
	for i := range 150 {
		if b.body().Grounded && (m.run > 0 && i >= 6 || i >= 16) {
			return true
		}
		b.hold(pad{move: level(i < m.run || m.run > 0 && m.jump == 0), jump: i > 0 && i <= m.jump})
		if h := b.health(); h.Current < h.Max {
			return false
		}
	}
	return false
}

func (b *bot) file() string {
	text, last := []byte(start), pad{}
	for tick, p := range append(b.pads, pad{}) {
		if p.move != last.move {
			text = fmt.Appendln(text, tick, "move", p.move, 0)
		}
		if p.jump != last.jump {
			text = fmt.Appendln(text, tick, "jump", level(p.jump))
		}
		if p.enter != last.enter {
			text = fmt.Appendln(text, tick, "enter", level(p.enter))
		}
		last = p
	}
	return string(text)
}
