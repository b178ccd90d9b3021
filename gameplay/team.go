package gameplay

import "github.com/shoal/shoal/ecs"

// Team is the component that says whose side an entity is on. Those of one team do
// not harm each other, unless [FriendlyFire] is on. The empty name is no team.
type Team struct{ Name string }

// FriendlyFire is the resource that lets the members of a team harm each other.
type FriendlyFire struct{ On bool }

// teamRules says who may harm whom.
type teamRules struct {
	teams    *ecs.Reader[Team]
	friendly *FriendlyFire
}

func teamRulesOf(s ecs.Scope) teamRules {
	return teamRules{ecs.ReaderOf[Team](s), ecs.ReadResource[FriendlyFire](s)}
}

func (s teamRules) teamOf(e ecs.Entity) string {
	if t := s.teams.Get(e); t != nil {
		return t.Name
	}
	return ""
}

// spares reports whether damage from a team leaves the target unharmed.
func (s teamRules) spares(team string, target ecs.Entity) bool {
	return team != "" && !s.friendly.On && s.teamOf(target) == team
}
