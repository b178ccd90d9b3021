package save_test

import (
	"bytes"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/save"
)

// Each fixture has every kind of value that its format can hold.
func TestTheFixtureOfEachFormatOpens(t *testing.T) {
	for _, name := range []string{"v1", "v2"} {
		t.Run(name, func(t *testing.T) { testFixture(t, "testdata/"+name) })
	}
}

func testFixture(t *testing.T, name string) {
	a, saves := busy(t, 1)
	must(t, saves.Decode(testtool.Archived(t, name+".save", func() []byte {
		played, saves := busy(t, 6)
		must(t, played.Step(41))
		return encoded(t, saves)
	})))
	var got bytes.Buffer
	must(t, save.Dump(&got, a.World()))
	want := testtool.Archived(t, name+".json", got.Bytes)
	// The resources come first, and the engine may add to them.
	_, rest, _ := bytes.Cut(bytes.ReplaceAll(want, []byte("\r"), nil), []byte(`"events"`))
	if len(rest) == 0 || !bytes.HasSuffix(got.Bytes(), rest) {
		t.Errorf("the events or entities are not those of %s.json:\n%s", name, &got)
	}
	must(t, a.Step(2)) // in which the waiting shouts are heard
	if score := *ecs.ReadResource[Score](a.World()); score != (Score{Heard: 461}) {
		t.Errorf("score %+v", score)
	}
}
