package platformer_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/shoal/shoal/demos/internal/soak"
)

var soakTicks = soak.Flag()

// The input that wins begins by choosing the first button, which after a win plays again.
func TestASoakLeavesMemoryFlat(t *testing.T) {
	if *soakTicks == 0 {
		t.Skip("it needs -soak")
	}
	once := winningInput(t)
	first := play(t, once)
	first.until("won", 20_000)
	var moves strings.Builder
	for from := 0; from < *soakTicks; from += first.tick() {
		fmt.Fprintln(&moves, from, "enter 0")
		for line := range strings.Lines(once) {
			when, rest, _ := strings.Cut(line, " ")
			tick, err := strconv.Atoi(when)
			first.must(err)
			fmt.Fprint(&moves, from+tick, " ", rest)
		}
	}
	s := play(t, moves.String())
	soak.Run(t, s.App, *soakTicks, func() { s.run(1) })
}
