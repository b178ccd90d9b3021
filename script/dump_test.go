package script_test

import (
	"strings"
	"testing"
)

func TestADumpShowsTablesAsJSON(t *testing.T) {
	g := start(t, `shoal.component("Bag", { items = {} })`+onStart(`
		local e = shoal.spawn { Bag = { items = { "sword", 2.5, { true } } }, state = {} }
		shoal.state = { 10, ["1"] = "text", [false] = 0, [e] = e, hit = print, none = {} }
		print(shoal.dump())`)).play(1)
	for _, want := range []string{
		`"Bag": {"items": ["sword", 2.5, [true]]}`,
		`"State": {"1": "text", "[0v1]": "0v1", "[1]": 10, "[false]": 0, "hit": "(function)", "none": {}}`,
	} {
		if !strings.Contains(g.out.String(), want) {
			t.Errorf("the dump lacks %s:\n%s", want, g.out)
		}
	}
}
