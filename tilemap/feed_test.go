package tilemap_test

import (
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/tilemap"
)

func TestAFollowersMapLooksAsTheFeedsDoes(t *testing.T) {
	server, client := newGame(t), newGame(t)
	made := must(tilemap.Make(server.w, randomGrid(1, 4, 4), tilemap.SpawnOptions{}))
	feed := tilemap.FeedOf(server.w)
	follower := tilemap.FollowerOf(client.w)
	copies := ecs.NodesOf[struct{ Instance *tilemap.Instance }](client.w)
	type look struct {
		filter            draw.Filter
		hidden, noShadows bool
	}
	for _, want := range []look{{filter: draw.Mipmap}, {noShadows: true}, {draw.Smooth, true, true}, {}} {
		in := ecs.StoreOf[tilemap.Instance](server.w).Get(made.Entity)
		in.Filter = want.filter
		in.Hidden = want.hidden
		in.NoShadows = want.noShadows
		client.check(follower.Receive(feed.AppendChanges(nil)))
		client.check(follower.Follow(func(ecs.Entity) ecs.Entity { return ecs.Entity{} }))
		n, _ := copies.Single()
		equal(t, "the look", look{n.Instance.Filter, n.Instance.Hidden, n.Instance.NoShadows}, want)
	}
}
