package save_test

import (
	"bytes"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/save"
)

// testdata/v1.save has every kind of value that the format can hold.
func TestTheVersion1FixtureOpens(t *testing.T) {
	a, saves := busy(t, 1)
	must(t, saves.Decode(testtool.Archived(t, "testdata/v1.save", func() []byte {
		played, saves := busy(t, 6)
		must(t, played.Step(41))
		return encoded(t, saves)
	})))
	var got bytes.Buffer
	must(t, save.Dump(&got, a.World()))
	want := testtool.Archived(t, "testdata/v1.json", got.Bytes)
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
