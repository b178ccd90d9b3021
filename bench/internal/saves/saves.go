// Package saves measures saving, loading and recording, on the fish demo.
package saves

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

const crowd = 100_000

// Rows returns the rows of this section.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "encode a save of 100,000 fish", Unit: "sort", Target: harness.AtMost(2), Measure: withSave(func(s *save.Saves, _ []byte) error {
			_, err := s.Encode()
			return err
		})},
		{Name: "load it", Unit: "sort", Target: harness.AtMost(3), Measure: withSave((*save.Saves).Decode)},
		{Name: "the pause that saving them puts in the game", Unit: "sort", Target: harness.AtMost(0.3), Measure: pause},
		{Name: "a recording of a minute with no input", Unit: "kB", Measure: recordingSize},
	}
}

func withSave(work func(*save.Saves, []byte) error) func() (harness.Result, error) {
	return func() (r harness.Result, err error) {
		a, err := shoal.New(fish.Game(demos.Options{Count: crowd}), app.Config{Seed: 1})
		if err != nil {
			return r, err
		}
		defer a.Close()
		if err := a.Step(10); err != nil {
			return r, err
		}
		saves := ecs.ResourceOf[save.Saves](a.World())
		data, err := saves.Encode()
		r = harness.Paired(harness.Timed(1, func() { err = cmp.Or(err, work(saves, data)) }), harness.Sort())
		r.Note += fmt.Sprintf("; %d bytes a fish", len(data)/crowd)
		return r, err
	}
}

// pause times what SaveLater adds to the end of a tick. The wait for each
// save to reach the disk is left out.
func pause() (r harness.Result, err error) {
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		return r, err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(dir)) }()
	a, err := shoal.New(fish.Game(demos.Options{Count: crowd}), app.Config{Seed: 1})
	if err != nil {
		return r, err
	}
	defer a.Close()
	saves := ecs.ResourceOf[save.Saves](a.World())
	saves.Storage = save.Folder(dir)
	err = a.Step(10)
	sort := harness.Sort()
	ask := func() {
		err = cmp.Or(err, saves.Remove("auto"))
		saves.SaveLater("auto")
	}
	r = harness.Paired(harness.Prepared(1, ask, func() { event.Publish(a.Bus(), app.Ticked{}) }), func() float64 {
		err = cmp.Or(err, saves.Remove("auto"))
		return sort()
	})
	return r, err
}

func recordingSize() (r harness.Result, err error) {
	a, err := shoal.New(fish.Game(demos.Options{Count: 100}), app.Config{Seed: 1})
	if err != nil {
		return r, err
	}
	defer a.Close()
	var file bytes.Buffer
	recorder, err := replay.Record(a, &file, replay.RecordOptions{})
	if err != nil {
		return r, err
	}
	err = cmp.Or(a.Step(3600), recorder.Close())
	return harness.Result{Value: float64(file.Len()) / 1000, Note: "a checkpoint each second"}, err
}
