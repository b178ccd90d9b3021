package entities

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/peer"
)

//go:embed entt/peer.cpp
var enttSource string

// PeerRows measures EnTT on the same work, at 16,384 entities.
func PeerRows() (rows []harness.Row) {
	// It is slow to compile, so one program serves all rows, and ends with this one.
	program := sync.OnceValues(func() (*peer.Program, error) { return peer.EnTT(enttSource) })
	for _, w := range works() {
		if w.peer == 0 {
			continue
		}
		rows = append(rows, harness.Row{Name: w.name, Unit: "times as fast", Measure: func() (harness.Result, error) {
			p, err := program()
			if err != nil {
				return harness.Result{}, err
			}
			result := harness.Paired(func() float64 {
				p.Send(int32(w.peer), int32(small))
				nanoseconds, count := p.Turn()
				if count != small {
					err = fmt.Errorf("EnTT handled %d entities, not %d", count, small)
				}
				return nanoseconds / small
			}, w.sample(small))
			return result, err
		}})
	}
	return rows
}
