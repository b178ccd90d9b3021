package save_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

// testdata/v1.save is the game busy, with seed 6, after 41 ticks. It is never written
// again: every release must open these very bytes.
func TestTheVersion1FixtureOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.save")
	must(t, err)
	want, err := os.ReadFile("testdata/v1.json")
	must(t, err)
	a, saves := busy(t, 1)
	must(t, saves.Decode(data))
	var got bytes.Buffer
	must(t, save.Dump(&got, a.World()))
	// The resources come first, and the engine may add to them.
	_, rest, _ := bytes.Cut(bytes.ReplaceAll(want, []byte("\r"), nil), []byte(`"events"`))
	if len(rest) == 0 || !bytes.HasSuffix(got.Bytes(), rest) {
		t.Errorf("the events or entities are not those of testdata/v1.json:\n%s", &got)
	}
	must(t, a.Step(2)) // in which the waiting shouts are heard
	if score := *ecs.ReadResource[Score](a.World()); score != (Score{Heard: 461}) {
		t.Errorf("score %+v", score)
	}
}
