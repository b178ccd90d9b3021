package app

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/graph"
)

// SystemInfo describes one system. Its slices are shared: do not change them.
type SystemInfo struct {
	Name    string
	Phase   Phase
	Enabled bool
	// Alone says that it asked for the whole world.
	Alone bool
	// Reads and Writes name what else it asked for.
	Reads, Writes []string
	// Took is the time of its last run.
	Took time.Duration
}

// AppendSystems appends the systems that are running, in their order.
func (a *App) AppendSystems(dst []SystemInfo) []SystemInfo {
	a.mustBeExclusive("AppendSystems")
	for _, p := range a.plans {
		for _, b := range p.blocks {
			for _, s := range b.systems {
				if !s.retired {
					dst = append(dst, SystemInfo{s.name, s.phase, !s.disabled, s.exclusive, s.reads, s.writes, s.took})
				}
			}
		}
	}
	return dst
}

// Schedule describes the systems that are running, as text: each phase, and in it
// the numbered waves of systems that may run together. Call [App.Start] first.
func (a *App) Schedule() string {
	var text strings.Builder
	for phase, p := range a.plans {
		if len(p.blocks) > 0 {
			fmt.Fprintln(&text, Phase(phase))
		}
		number := 0
		for _, b := range p.blocks {
			for _, w := range b.waves {
				number++
				for _, s := range w.systems {
					fmt.Fprintf(&text, "  %d %s\n", number, s.describe())
				}
			}
		}
	}
	return text.String()
}

func (s *system) describe() string {
	parts := []string{s.name}
	if s.disabled {
		parts = append(parts, "disabled")
	}
	if s.exclusive {
		parts = append(parts, "runs alone")
	}
	if len(s.writes) > 0 {
		parts = append(parts, "writes "+strings.Join(s.writes, ", "))
	}
	if len(s.reads) > 0 {
		parts = append(parts, "reads "+strings.Join(s.reads, ", "))
	}
	return strings.Join(parts, "; ")
}

// DOT describes the systems that are running, in Graphviz's language. An arrow is
// an order that was declared, or that follows from access or from the phases;
// those that other arrows imply are left out. Call [App.Start] first.
func (a *App) DOT() string {
	var order []*system
	var declared [][2]*system
	for _, p := range a.plans {
		declared = append(declared, p.edges...)
		for _, b := range p.blocks {
			order = append(order, b.systems...)
		}
	}
	var g graph.Graph[string]
	label := func(s *system) string { return s.name + "\n" + s.phase.String() }

	// Build the transitive reduction. ancestors[i][j] says that a path of arrows leads
	// from system j to system i. Nearer systems are tried first, so an arrow is drawn
	// only where there is no path yet.
	ancestors := make([][]bool, len(order))
	for i, s := range order {
		g.Add(label(s))
		ancestors[i] = make([]bool, i)
		for j, first := range slices.Backward(order[:i]) {
			follows := first.phase != s.phase || first.exclusive || s.exclusive ||
				first.access.Conflicts(s.access) || slices.Contains(declared, [2]*system{first, s})
			if follows && !ancestors[i][j] {
				g.Order(label(first), label(s))
				ancestors[i][j] = true
				for k, is := range ancestors[j] {
					ancestors[i][k] = ancestors[i][k] || is
				}
			}
		}
	}
	return g.DOT("systems")
}
