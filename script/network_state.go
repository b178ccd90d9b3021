package script

import (
	"errors"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// matchState is the resource behind shoal.net.state.
type matchState struct{ Table bind.Table }

func (matchState) StableName() string { return "script.match" }

// playerState is each player's share of the resource behind shoal.net.state_of.
type playerState struct{ Table *bind.Table }

func (playerState) StableName() string { return "script.player" }

type playerStates = netplay.PerPlayer[playerState]

// What shoal.net.on_change calls those two.
const matchStateName, playerStateName = "state", "state_of"

// change is one that the scripts have yet to hear of. What has changed is one of the
// two tables, or the stable name of a component.
type change struct {
	what   string
	entity ecs.Entity
}

type watcher struct {
	what string
	run  *bind.Held
}

type (
	replicateOptions struct {
		bind.ByName
		OwnerOnly, Interpolated bool
		Step                    float64
	}
	ownerOptions struct {
		bind.ByName
		Player             *seat
		Avatar, Everywhere bool
	}
)

func (p *program) replicationAPI() []bind.Func {
	return []bind.Func{
		def("shoal.net.replicate(component, options?)", bind.Loading,
			"Sends a component of each replicated entity to clients. A step rounds its numbers, other than those in tables.", p.replicate),
		def("Entity:replicate(options?)", bind.Ticking,
			"Sends this entity and its descendants to the clients near them, or everywhere. It may be a player's, and the\n"+
				"avatar that the player steers.", p.replicateEntity),
		def("Entity:player(): integer?", playing, "Returns the player whose entity this is, if it is anyone's.", in1out1(p.ownerOf)),
		def("shoal.net.state_of(player?): table?", playing,
			"Returns a table in the world that is sent to one player alone, by default whoever plays here. It is nil for an\n"+
				"empty seat, and on a client for any other player.", in1out2(p.stateOf)),
		def("shoal.net.on_change(what, handler: fun(e: shoal.Entity?))", bind.Loading,
			"Calls a function in the frame after a replicated component has come, changed or gone. With \"state\" or \"state_of\",\n"+
				"it is that table that has changed.", p.onChange),
	}
}

func (p *program) networkValues() []value {
	return []value{{"shoal.net.state", "table", "A table in the world, like shoal.state, that the server sends to every client.",
		p.Slot(matchSlot)}}
}

func (p *program) replicate(name string, o replicateOptions) error {
	if p.network == nil {
		return errNoNetwork
	}
	component, err := p.Component(name)
	if err != nil {
		return err
	}
	options := []netplay.StateOption{netplay.Quantized(o.Step)}
	if o.OwnerOnly {
		options = append(options, netplay.OwnerOnly())
	}
	if o.Interpolated {
		options = append(options, netplay.Interpolated())
	}
	err = p.app.Use(netplay.DynamicComponent(component.Store, options...))
	if err != nil && component.Store.Info().Name != name {
		return errors.New("a reload cannot change the fields of a replicated component during a match: start the game again")
	}
	return err
}

func (p *program) replicateEntity(e bind.Living, o ownerOptions) error {
	switch {
	case p.network == nil:
		return errNoNetwork
	case o.Avatar && o.Player == nil:
		return errors.New("an avatar needs a player")
	}
	replicated := ecs.StoreOf[netplay.Replicated](p.world)
	for _, member := range slices.DeleteFunc(p.tree.AppendFamily(nil, e.Entity), p.timers.Has) {
		replicated.Set(member, netplay.Replicated{Everywhere: o.Everywhere})
	}
	if owners := ecs.StoreOf[netplay.Owner](p.world); o.Player != nil {
		owners.Set(e.Entity, netplay.Owner{Player: int(*o.Player)})
	} else {
		owners.Remove(e.Entity)
	}
	if avatars := ecs.StoreOf[netplay.Avatar](p.world); o.Avatar {
		avatars.Set(e.Entity, netplay.Avatar{})
	} else {
		avatars.Remove(e.Entity)
	}
	return nil
}

func (p *program) ownerOf(e bind.Living) vm.Value {
	if p.network != nil {
		if owner := ecs.ReaderOf[netplay.Owner](p.world).Get(e.Entity); owner != nil {
			return playerValue(owner.Player)
		}
	}
	return vm.Nil
}

// stateOf makes the table on first use, but only a tick may.
func (p *program) stateOf(player bind.Optional[seat]) (vm.Value, error) {
	if p.network == nil {
		return vm.Nil, errNoNetwork
	}
	who, err := p.ownPlayer()
	if player.Given {
		who = int(player.Value)
	} else if err != nil {
		return vm.Nil, err
	}
	switch own := ecs.ResourceOf[playerStates](p.world).Get(who); {
	case own == nil:
		return vm.Nil, nil
	case own.Table == nil && p.Mode != bind.Ticking:
		return p.VM.NewTable(0), nil
	case own.Table == nil:
		own.Table = new(bind.Table)
		own.Table.SetParts(nil) // which empties what the seat's last player left
		fallthrough
	default:
		return p.Fixed(own.Table, firstPlayerSlot+int64(who)), nil
	}
}

func (p *program) onChange(what string, run bind.LuaFunction) (err error) {
	n := p.network
	if n == nil {
		return errNoNetwork
	}
	var component *bind.Component
	if what != matchStateName && what != playerStateName {
		if !bind.IsComponentName(what) {
			return unknown("replicated table", what, []string{matchStateName, playerStateName})
		}
		component, err = p.Component(what)
		if err != nil {
			return err
		}
		what = component.Store.Info().Name
	}
	note := func(e ecs.Entity) { n.changes = append(n.changes, change{what, e}) }
	switch {
	case slices.Contains(n.watched, what):
	case what == matchStateName:
		err = p.app.Use(netplay.OnChange(func(e ecs.Entity, _ *matchState) { note(e) }))
	case what == playerStateName:
		err = p.app.Use(netplay.OnChange(func(e ecs.Entity, _ *playerStates) { note(e) }))
	default:
		err = p.app.Use(netplay.OnDynamicChange(component.Store, note))
	}
	if err == nil && !slices.Contains(n.watched, what) {
		n.watched = append(n.watched, what)
	}
	p.watchers = append(p.watchers, watcher{what, p.Hold("on change "+what, run.Value)})
	return err
}

func (h *host) changesSystem(s *app.Setup) func() {
	s.World()
	body := func(p *program) {
		for _, c := range h.network.changes {
			for _, w := range p.watchers {
				if w.what == c.what {
					p.invoke(w.run.Value(), bind.Entity(c.entity))
				}
			}
		}
	}
	return func() {
		if len(h.network.changes) > 0 {
			s.Fail(h.run(bind.Framing, body))
			h.network.changes = h.network.changes[:0]
		}
	}
}
