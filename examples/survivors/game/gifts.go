package game

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/scene"
)

// Gift is what a new level may bring: a weapon, or a better one, or a boon.
type Gift int

// The gifts.
const (
	Sparks Gift = iota
	Bell
	Wisps
	Crescents
	Storm
	Oil
	Boots
	Magnet
	giftCount
)

// about returns a gift's name, what it does, and its picture.
func (g Gift) about() (name, note, picture string) {
	a := [giftCount][3]string{
		Sparks:    {"Sparks", "Fly at the nearest monster.", "spark"},
		Bell:      {"Bell", "Throws back all that are near.", "bell"},
		Wisps:     {"Wisps", "Circle you, and burn what they touch.", "wisp"},
		Crescents: {"Crescents", "Cut a long way through the horde.", "crescent"},
		Storm:     {"Storm", "Strikes here and there around you.", "storm"},
		Oil:       {"Lamp oil", "Every weapon does more harm.", "sunstone"},
		Boots:     {"Boots", "You walk faster.", "boot"},
		Magnet:    {"Magnet", "Draws pick-ups from further away.", "lodestone"},
	}[g]
	return a[0], a[1], a[2]
}

// Ranks is how often each gift has been taken.
type Ranks [giftCount]int

// stat returns a measure that grows by a step with each rank of a gift.
func (r Ranks) stat(g Gift, base, step float32) float32 {
	return base + float32(step*float32(r[g])) // rounded, to give the same bits on every CPU
}

func (r Ranks) damage(base float32) float32 { return base * r.stat(Oil, 1, 0.4) }
func (r Ranks) speed() float32              { return r.stat(Boots, 170, 18) }

// offer picks three different gifts, and favours those of low rank.
func (r Ranks) offer(rand *geom.Rand) [3]Gift {
	var gifts [giftCount]Gift
	var order [giftCount]int
	for g := range giftCount {
		gifts[g] = g
		order[g] = r[g] + rand.IntN(6)
	}
	slices.SortStableFunc(gifts[:], func(a, b Gift) int { return order[a] - order[b] })
	return [3]Gift(gifts[:3])
}

// Pick is the command that takes one of the gifts on offer.
type Pick struct{ Gift Gift }

func give(s *app.Setup) func() {
	picks := input.CommandsOf[Pick](s)
	run := ecs.ResourceOf[Run](s)
	scenes := scene.DirectorOf(s)
	return func() {
		for _, p := range picks.All() {
			if slices.Contains(run.Offer[:], p.Gift) {
				run.Ranks[p.Gift]++
				s.Fail(scenes.Pop())
				return // a second click takes no second gift
			}
		}
	}
}
