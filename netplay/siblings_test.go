package netplay

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

func TestChildrenHaveTheServersOrderOnEveryClient(t *testing.T) {
	r := newRig(t, Options{})
	tree := ecs.TreeOf(r.server.w)
	hand := r.spawn(0, 0)
	var cards []ecs.Entity
	random := geom.NewRand(1)
	for round := range 30 {
		if round%10 == 0 {
			r.join(JoinOptions{})
		}
		cards = append(cards, r.spawn(0, 0), r.spawn(0, 0))
		for range 4 {
			card := cards[random.IntN(len(cards))]
			tree.Detach(card)
			tree.Attach(card, hand)
		}
		r.server.w.Despawn(cards[random.IntN(len(cards))])
		r.run(15)
		r.mustAgree()
		for _, c := range r.clients {
			var want []ecs.Entity
			for card := range tree.Children(hand) {
				want = append(want, c.copyOf(card))
			}
			if got := slices.Collect(ecs.TreeOf(c.w).Children(c.copyOf(hand))); !slices.Equal(got, want) {
				t.Fatalf("round %d: got %v, want %v", round, got, want)
			}
		}
	}
}
