package scripts

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/bench/internal/harness"
)

// repeating takes a count and a statement.
const repeating = `
shoal.component("Shot", { damage = 1 })
shoal.prefab("shot", { Position = {}, Velocity = { 1, 0 }, Lifetime = 2, Shot = {} })
shoal.on("ping", function() end)
local a, b
shoal.on("start", function()
  a = shoal.spawn { Position = {}, Collider = 4, tag = "a", groups = "heroes", state = { n = 0 } }
  b = shoal.spawn { Position = { 30, 40 }, Velocity = {} }
end)
shoal.system("repeat", function() for _ = 1, %d do %s end end)`

func timeStatement(statement string) (float64, error) {
	g, err := start(fmt.Sprintf(repeating, count, statement))
	if err != nil {
		return 0, err
	}
	defer g.Close()
	ns := g.time()
	return ns, g.err
}

func measurePrefab() (harness.Result, error) {
	ns, err := timeStatement(`shoal.spawn("shot"):despawn()`)
	return harness.Result{Value: ns}, err
}

func measureCalls() (result harness.Result, err error) {
	var notes []string
	for _, call := range []string{
		`a:alive()`, `a:is("heroes")`, `a:towards(b)`, `shoal.find("a")`, `shoal.tick()`, `shoal.input.axis("move")`,
		`a.state.n = 1`, `b.Velocity = { 0, 0 }`, `shoal.space.in_circle(0, 0, 9)`, `shoal.emit("ping")`,
	} {
		ns, err := timeStatement(call)
		if err != nil {
			return result, err
		}
		result.Value = max(result.Value, ns)
		notes = append(notes, fmt.Sprintf("`%s` %.0f", call, ns))
	}
	result.Note = strings.Join(notes, ", ")
	return result, nil
}
