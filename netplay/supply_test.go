package netplay

import (
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestAGamesOwnSourceOfInputPlaysOnline(t *testing.T) {
	r := newRig(t, Options{})
	bot := r.join(JoinOptions{})
	asked := 0
	ecs.ResourceOf[input.Map](bot.w).Supply(func(_ uint64, in *input.Tick) {
		asked++
		in.Players[0].Actions[0] = geom.Vec2{X: -1}
	})
	r.run(60)
	var x float32
	for n := range ecs.NodesOf[walker](r.server.w).All() {
		x = n.Position.X
	}
	if x > -50 || asked != 59 { // one went by in waiting for the seed
		t.Errorf("the server has the bot at %v, after it was asked %d times in 60 ticks", x, asked)
	}
}

func TestALongCommandArrivesWholeAndOneOverTheLimitIsAnError(t *testing.T) {
	var got []int
	r := newRig(t, Options{}, func(a *app.App) error {
		a.Add(app.Tick, "read", func(s *app.Setup) func() {
			pokes := input.CommandsOf[poke](s)
			return func() {
				for _, p := range pokes.All() {
					got = append(got, len(p.Text))
				}
			}
		}, OnServer())
		return nil
	})
	c := r.join(JoinOptions{})
	r.run(20)
	sender := input.SenderOf[poke](c.w)
	for range 5 {
		must(t, sender.Send(poke{Text: strings.Repeat("x", 60_000)}))
	}
	r.run(700)
	if !slices.Equal(got, slices.Repeat([]int{60_000}, 5)) || r.server.Dropped > 0 {
		t.Errorf("got texts of %v bytes", got)
	}
	must(t, sender.Send(poke{Text: strings.Repeat("x", 70_000)}))
	if err := r.try(5); err == nil || !strings.Contains(err.Error(), "over the limit of 64 KiB") {
		t.Errorf("got %v", err)
	}
}
