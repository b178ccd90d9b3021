package netplay

import (
	"testing"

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
