package bots

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/replay"
)

const (
	// holdTicks is how long a random bot holds an action or its pointer, on average.
	holdTicks = 30
	// maxTrackTicks is how much of a recording is used: ten minutes at the usual rate.
	maxTrackTicks = 36_000
)

// Random returns an [Options.Input] that holds each action in some direction or lets it go, and
// moves the pointer about a screen's worth of the world.
func Random(seed uint64) func(bot int) app.Plugin {
	const d = math.Sqrt2 / 2
	directions := []geom.Vec2{{X: 1}, {X: d, Y: d}, {Y: 1}, {X: -d, Y: d}, {X: -1}, {X: -d, Y: -d}, {Y: -1}, {X: d, Y: -d}}
	return func(bot int) app.Plugin {
		return func(a *app.App) error {
			dice := rand.New(rand.NewPCG(seed, uint64(bot)))
			display := ecs.ReadResource[render.Display](a.World())
			var held input.Player
			ecs.ResourceOf[input.Map](a.World()).Supply(func(_ uint64, in *input.Tick) {
				p := &in.Players[0]
				for len(held.Actions) < len(p.Actions) {
					held.Actions = append(held.Actions, geom.Vec2{})
				}
				for i := range p.Actions {
					if dice.IntN(holdTicks) == 0 {
						held.Actions[i] = directions[dice.IntN(len(directions))].Scale(float32(dice.IntN(2)))
					}
				}
				if dice.IntN(holdTicks) == 0 {
					held.Pointer = geom.Vec2{X: dice.Float32() * float32(display.Width), Y: dice.Float32() * float32(display.Height)}
				}
				copy(p.Actions, held.Actions)
				p.Pointer = held.Pointer
			})
			return nil
		}
	}
}

// track is one player's input, tick by tick.
type track []input.Player

// Recorded plays a recording in an app of its game, which has started. It returns an [Options.Input] in which each
// bot repeats one of the recording's players, in turn.
func Recorded(a *app.App, recording *replay.Recording, worlds replay.Worlds) (func(bot int) app.Plugin, error) {
	tracks, err := readTracks(a, recording, worlds)
	if err != nil {
		return nil, err
	}
	if len(tracks) == 0 {
		return nil, errors.New("nobody plays in it")
	}
	return func(bot int) app.Plugin { return tracks[bot%len(tracks)].repeat }, nil
}

// readTracks returns those of the players who do something, each from the first tick in which they do.
func readTracks(a *app.App, recording *replay.Recording, worlds replay.Worlds) ([]track, error) {
	player, err := replay.Play(a, recording, replay.PlayOptions{Worlds: worlds, KeepGoing: true})
	if err != nil {
		return nil, err
	}
	actions := ecs.ReadResource[input.Map](a.World())
	var tracks []track
	for range min(recording.Ticks, maxTrackTicks) {
		played := player.Played()
		if err := a.Step(1); err != nil {
			return nil, err
		}
		if player.Played() == played {
			break
		}
		var tick input.Tick
		tick.CopyFrom(actions.Latest())
		for i, p := range tick.Players {
			if i == len(tracks) {
				tracks = append(tracks, nil)
			}
			p.Commands = slices.DeleteFunc(p.Commands, fromServer(actions))
			if len(tracks[i]) > 0 || !isAtRest(p) {
				tracks[i] = append(tracks[i], p)
			}
		}
	}
	return slices.DeleteFunc(tracks, func(t track) bool { return len(t) == 0 }), nil
}

// fromServer returns the test for the commands by which a server records what is no player's doing.
func fromServer(actions *input.Map) func(input.Command) bool {
	return func(c input.Command) bool { return actions.IsNotice(c) || strings.HasPrefix(c.Type, "netplay.") }
}

func isAtRest(p input.Player) bool {
	var zero geom.Vec2
	return len(p.Commands) == 0 && p.Pointer == zero && !slices.ContainsFunc(p.Actions, func(v geom.Vec2) bool { return v != zero })
}

// repeat is the plugin that plays a track round and round.
func (t track) repeat(a *app.App) error {
	next := 0
	ecs.ResourceOf[input.Map](a.World()).Supply(func(_ uint64, in *input.Tick) {
		p := &in.Players[0]
		copy(p.Actions, t[next].Actions)
		p.Pointer = t[next].Pointer
		p.Commands = append(p.Commands, t[next].Commands...)
		next = (next + 1) % len(t)
	})
	return nil
}
