package netplay_test

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

type Runner struct {
	netplay.Replicated // sent to clients
	netplay.Owner      // whose it is
	netplay.Avatar     // predicted by its owner
	Position           motion.Position
	Velocity           motion.Velocity
}

func welcome(s *app.Setup) func() {
	joins, runners := ecs.ReceiverOf[netplay.Joined](s), ecs.BundleOf[Runner](s)
	return func() {
		for _, j := range joins.Read() {
			if !j.Back {
				runners.Spawn(Runner{Owner: netplay.Owner{Player: j.Player}})
			}
		}
	}
}

func run(s *app.Setup) func() {
	type steered struct {
		Owner    *netplay.Owner `ecs:"read"`
		Velocity *motion.Velocity
	}
	avatars, move := ecs.NodesOf[steered](s, ecs.With[netplay.Avatar]()), input.ActionOf(s, "move")
	return func() {
		for n := range avatars.All() {
			*n.Velocity = motion.Velocity(move.For(n.Owner.Player).Axis().Scale(200))
		}
	}
}

func setUp(a *app.App) error {
	a.Add(app.Tick, "welcome", welcome, netplay.OnServer())
	a.Add(app.Tick, "run", run, netplay.Predicted())
	return a.Use(netplay.Plugin(netplay.Options{Game: "runners 1", Radius: 800}))
}

type Say struct{ Text string }        // a command, from a client
type Said struct{ Name, Text string } // a message, to all

func relay(s *app.Setup) func() {
	says, saids := input.CommandsOf[Say](s), ecs.SenderOf[Said](s)
	roster := ecs.ReadResource[netplay.Roster](s)
	return func() {
		for player, say := range says.All() {
			saids.Send(Said{roster.Seats[player].Name, say.Text})
		}
	}
}

func chat(a *app.App) error {
	a.Add(app.Tick, "relay", relay, netplay.OnServer())
	return a.Use(netplay.Command[Say](), netplay.Message[Said]())
}

type Hand struct{ Cards []string }

func deal(s *app.Setup) func() {
	joins, hands := ecs.ReceiverOf[netplay.Joined](s), ecs.ResourceOf[netplay.PerPlayer[Hand]](s)
	return func() {
		for _, j := range joins.Read() {
			hands.Get(j.Player).Cards = []string{"ace"}
		}
	}
}

func cards(a *app.App) error {
	a.Add(app.Tick, "deal", deal, netplay.OnServer())
	return a.Use(netplay.Resource[netplay.PerPlayer[Hand]](netplay.OwnerOnly()))
}

func Example() {
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	server, client := app.New(app.Config{}), app.New(app.Config{})
	defer server.Close()
	defer client.Close()

	var hub netplay.Loopback
	must(server.Use(setUp, chat, cards, netplay.Serve(&hub, netplay.ServeOptions{Dedicated: true})))
	must(client.Use(setUp, chat, cards, netplay.Join(hub.Dial, netplay.JoinOptions{Name: "Wren"})))

	heard := ecs.ReceiverOf[Said](client.World())
	must(input.SenderOf[Say](client.World()).Send(Say{"hello"}))
	for range 20 {
		must(server.Step(1))
		must(client.Step(1))
	}
	fmt.Println(heard.Read(), client.World().Len(), netplay.Hash(client.World()) == netplay.Hash(server.World()))
	fmt.Println(ecs.ReadResource[netplay.PerPlayer[Hand]](client.World()).Get(0).Cards)
	// Output:
	// [{Wren hello}] 1 true
	// [ace]
}
