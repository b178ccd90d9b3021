package netplay

import (
	"slices"
	"strconv"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

// Lag compensation. With each input a client says which moment it was showing. The server turns
// that into the player's lag, and package collision judges that player's queries and shots by it.

const (
	lagSteps = 4 // in a tick

	defaultMaxLag = 500 * time.Millisecond
	maxMaxLag     = time.Second
)

// lag is the command that says how many steps in the past a player sees the world. It is part of
// a tick's input, so a server's recording plays back with the same hits.
type lag int

func (lag) StableName() string { return "netplay.lag" }

// compensator is a match's part in lag compensation.
type compensator struct {
	history   *collision.HistoryLink
	colliders [2]*ecs.Query[struct{}]
	texts     []string // the JSON of each lag that has been needed
}

func compensateLag(m *match) error {
	w := m.world
	m.compensator = compensator{
		history:   collision.SpaceOf(w).KeepHistory(ecs.With[Replicated]()),
		colliders: [...]*ecs.Query[struct{}]{ecs.QueryOf[struct{}](w, ecs.With[collision.Collider]()), ecs.QueryOf[struct{}](w, ecs.With[collision.Rigid]())},
	}
	m.app.Add(app.PreTick, "netplay.history", m.keepHistory, app.After(input.BeginTick, collision.Index),
		app.Needs[collision.Collider](), app.Needs[collision.Rigid]())
	return m.app.Use(input.Notice[lag])
}

// lagOf returns a player's lag in steps, as far as it is compensated.
func (m *match) lagOf(player int) int {
	s := m.server
	if s == nil || player >= len(s.seats) || s.seats[player].peer == nil {
		return 0
	}
	return max(min(s.seats[player].peer.lag, lagSteps*m.ticks(m.options.MaxLag)), 0)
}

// announceLags adds a command to a tick's input for each player whose lag has changed. A world in
// which nothing can be hit has no use for them.
func (m *match) announceLags(in *input.Tick) {
	c := &m.compensator
	if m.session.Rollback || c.history.Lagging() == 0 && c.colliders[0].Count()+c.colliders[1].Count() == 0 {
		return
	}
	for player := range max(len(in.Players), min(c.history.Lagging(), maxPlayers)) {
		steps := m.lagOf(player)
		if float32(steps)/lagSteps == c.history.Lag(player) {
			continue
		}
		for len(c.texts) <= steps {
			c.texts = append(c.texts, strconv.Itoa(len(c.texts)))
		}
		resizePlayers(in, len(in.Players), max(len(in.Players), player+1))
		p := &in.Players[player]
		p.Commands = append(p.Commands, input.Command{Type: lag(0).StableName(), JSON: c.texts[steps]})
	}
}

// keepHistory is the system that takes in the players' lags, and has the space remember its colliders.
func (m *match) keepHistory(s *app.Setup) func() {
	type avatar struct {
		Entity ecs.Entity
		Owner  *Owner `ecs:"read"`
	}
	w := s.World() // the space is written
	state := ecs.ReadResource[input.State](s)
	teleports := ecs.ReceiverOf[motion.Teleported](s)
	avatars := ecs.NodesOf[avatar](s, ecs.With[Avatar]())
	tree := ecs.TreeOf(w)
	history := m.compensator.history
	var family []ecs.Entity
	var steered []collision.Steered
	return func() {
		takeLags(history, &state.Now)
		jumps := teleports.Read()
		if history.Lagging() == 0 {
			return
		}

		family = family[:0]
		for _, t := range jumps {
			family = tree.AppendFamily(family, t.Entity)
		}
		history.Forget(family)

		steered = steered[:0]
		for a := range avatars.All() {
			family = tree.AppendFamily(family[:0], a.Entity)
			for _, e := range family {
				steered = append(steered, collision.Steered{Entity: e, By: collision.SeenBy(a.Owner.Player)})
			}
		}
		history.Record(m.ticks(m.options.MaxLag), steered)
	}
}

// takeLags reads the commands without package input's decoder, which would allocate for each.
func takeLags(history *collision.HistoryLink, in *input.Tick) {
	isLag := func(c input.Command) bool { return c.Type == lag(0).StableName() }
	for player, p := range in.Players {
		if i := slices.IndexFunc(p.Commands, isLag); i >= 0 {
			steps, _ := strconv.Atoi(p.Commands[i].JSON) // what is no number is no lag
			history.SetLag(player, float32(steps)/lagSteps)
		}
	}
}
