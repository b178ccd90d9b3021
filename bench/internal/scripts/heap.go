package scripts

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script"
)

//go:embed heap.lua
var heapGame []byte

// measureHeap times a snapshot and a hash of a world that is all Lua.
func measureHeap() (harness.Result, error) {
	var printed strings.Builder
	files := fstest.MapFS{"main.lua": {Data: heapGame}}
	a, err := shoal.New(shoal.Game{Files: files, Setup: script.Plugin(script.Options{Output: &printed})}, app.Config{Workers: 1})
	if err != nil {
		return harness.Result{}, err
	}
	defer a.Close()
	played := a.Play()
	var megabytes float64
	_, err = fmt.Sscan(printed.String(), &megabytes)

	var taken ecs.Snapshot
	take := harness.Timed(1, func() {
		a.World().Snapshot(&taken)
		a.World().Hash()
	})
	samples := make([]float64, 101)
	for i := range samples {
		samples[i] = take()
	}
	return harness.Result{Value: harness.Median(samples) / 1e6 / megabytes, Note: fmt.Sprintf("of %.1f MB", megabytes)}, errors.Join(played, err)
}
