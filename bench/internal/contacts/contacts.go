// Package contacts measures whole ticks of the collision plugin.
package contacts

import (
	"fmt"

	"github.com/shoal/shoal/bench/internal/harness"
)

// Rows returns the rows of the section.
func Rows() []harness.Row {
	return []harness.Row{
		row("100,000 moving boxes, all contacts and events", "sort", harness.Target{}, drift(100_000, 1), nil),
		row("the same on 2 workers", "one worker", harness.Target{}, drift(100_000, 2), drift(100_000, 1)),
		row("100,000 moving boxes against 10,000", "small tick", harness.AtMost(13), drift(100_000, 1), drift(10_000, 1)),
		row("1,000 movers, with 100,000 still colliders out of their way", "tick with none", harness.Target{}, beside(100_000), beside(0)),
		row("the same against 1,000 still colliders", "tick with those", harness.AtMost(1.25), beside(100_000), beside(1000)),
		row("those 100,000, with one added and one despawned each tick", "quiet tick", harness.Target{}, churning, beside(100_000)),
		row("10,000 movers among 100,000 still colliders", "sort", harness.Target{}, among(10_000, 100_000), nil),
		row("10,000 bodies running and jumping on a terrain of 100,000 pieces", "sort", harness.Target{}, runners(10_000, 100_000), nil),
		row("a crowd of 20,000, loose", "sort", harness.Target{}, crowd(loose), nil),
		row("the crowd pressing on one spot", "loose tick", harness.AtMost(3), crowd(pressed), crowd(loose)),
		row("the crowd put back on one point before each tick", "loose tick", harness.AtMost(5), crowd(heaped), crowd(loose)),
		row("the pressing crowd as bodies among walls, with 1,000 bullets", "sort", harness.Target{}, siege, nil),
	}
}

// row times the ticks of one scene against those of another, or if that is nil,
// against a sort.
func row(name, unit string, target harness.Target, work, floor builder) harness.Row {
	return harness.Row{Name: name, Unit: unit, Target: target, Measure: func() (harness.Result, error) {
		s := work()
		base := harness.Sort()
		defer s.app.Close()
		other := s
		if floor != nil {
			other = floor()
			defer other.app.Close()
			base = other.sample()
		}
		result := harness.Paired(s.sample(), base)
		result.Note += fmt.Sprintf("; %d contacts", len(s.contacts.All))
		if s.err != nil {
			return result, s.err
		}
		return result, other.err
	}}
}
