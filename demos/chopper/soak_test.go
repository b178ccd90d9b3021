package chopper_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal/demos/internal/soak"
)

var soakTicks = soak.Flag()

func TestASoakLeavesMemoryFlat(t *testing.T) {
	if *soakTicks == 0 {
		t.Skip("it needs -soak")
	}
	var presses strings.Builder // the first button of each menu plays again
	for tick := 10; tick < *soakTicks; tick += 100 {
		fmt.Fprintf(&presses, "%d ui_accept 1\n%d ui_accept 0\n", tick, tick+1)
	}
	b := newBot(t, presses.String())
	soak.Run(t, b.App, *soakTicks, func() {
		b.play(1)
		b.file.Reset()
	})
}
