package inspector_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
)

func TestInAMatchAHostsEditsAreSentAndAClientsAreRefused(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	var hub netplay.Loopback
	host := newRig(t, netplay.Plugin(netplay.Options{}), netplay.Serve(&hub, netplay.ServeOptions{}))
	client := newRig(t, netplay.Plugin(netplay.Options{}), netplay.Join(hub.Dial, netplay.JoinOptions{}))
	ecs.StoreOf[netplay.Replicated](host.w).Set(host.ferry, netplay.Replicated{})
	copies := ecs.NodesOf[struct{ Entity ecs.Entity }](client.w, ecs.With[netplay.Replicated]())
	exchange := func() {
		for range 6 {
			host.frames(1)
			client.frames(1)
		}
	}
	exchange()
	ferry, _ := copies.Single()
	for _, r := range []*rig{client, host} {
		want(t, "whether the client has the ferry", client.w.Alive(ferry.Entity), true)
		if r.in.Selected = host.ferry; r == client {
			r.in.Selected = ferry.Entity
		}
		r.press(input.KeyF1)
		r.click("Despawn")
		exchange()
	}
	want(t, "the number of the client's copies", copies.Count(), 0)
	want(t, "the number of refusals", strings.Count(log.String(), "is the server's"), 1)
}
