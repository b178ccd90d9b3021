package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/online"
)

// Hazard is the component that harms whatever has [Health] and is in contact with
// the entity's collider, as spikes or a monster do. It spares its own [Team], and
// does nothing while it is dead.
type Hazard struct {
	// Damage is what a touch takes.
	Damage float32 `default:"1"`
	// Interval is how long it rests after a touch. With zero it harms on every tick,
	// so give its victims a Grace.
	Interval float32
	// Lethal kills outright, as in [Damage].
	Lethal bool
	// Wait is the time until it can harm again.
	Wait float32

	filled    bool `default:"filled"`
	remainder ticks.Remainder
}

// HazardPlugin adds the system of [Hazard], [HealthPlugin] and collision.Plugin.
func HazardPlugin(a *app.App) error {
	add[Hazard](a, app.PostTick, "gameplay.hazards", hazards, app.After(collision.Detect), app.Before(Harm))
	return a.Use(collision.Plugin, HealthPlugin)
}

type hazardNode struct {
	Hazard *Hazard
	Health *Health `ecs:"read,optional"`
}

func hazards(s *app.Setup) func() {
	all := ecs.NodesOf[hazardNode](s)
	health := ecs.ReaderOf[Health](s)
	rules := teamRulesOf(s)
	contacts := ecs.ReadResource[collision.Contacts](s)
	damage := ecs.SenderOf[Damage](s)
	step := stepOf(s)
	authority := online.AuthorityOf[Health](s)
	var used []*Hazard // those that have harmed in this tick
	var rigid []collision.Contact
	harms := func(a, b ecs.Entity) bool { return health.Has(a) || health.Has(b) }
	touch := func(source, target ecs.Entity) {
		n, ok := all.Get(source)
		if !ok || n.Hazard.Wait > 0 || n.Health.isDead() {
			return
		}
		if h := health.Get(target); h != nil && !h.Dead && authority.Decides(target) && !rules.spares(rules.teamOf(source), target) {
			damage.Send(Damage{Target: target, Source: source, Amount: n.Hazard.Damage, Lethal: n.Hazard.Lethal})
			used = append(used, n.Hazard)
		}
	}
	return func() {
		if all.Count() == 0 {
			return
		}
		for n := range all.All() {
			h := n.Hazard
			fill(h, h.filled)
			if h.Wait == 0 { // it has been idle
				h.remainder = 0
			}
			ticks.Down(&h.Wait, step)
		}
		rigid = contacts.AppendRigid(rigid[:0], harms)
		for _, list := range [...][]collision.Contact{contacts.All, rigid} {
			for _, c := range list {
				touch(c.A, c.B)
				touch(c.B, c.A)
			}
		}
		// They start to wait only now, so that one touch harms all in reach.
		for _, h := range used {
			if h.Wait == 0 { // it is listed once for each victim
				_, wait := h.remainder.Repeat(h.Interval, step)
				h.Wait = float32(wait) * step
			}
		}
		used = used[:0]
	}
}
