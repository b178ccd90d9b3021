package script_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The plan says what some entities' ticks do to others: despawn them, or change their scripts.
const meddling = `
local all, plan, seen = {}, %s, {}
local function script(name)
  shoal.script(name, { tick = function(self)
    local n = self.state.n
    seen[#seen + 1] = name .. n
    local step = plan[n]
    if not step or not all[step[1]]:alive() then return end
    if step[2] == "die" then all[step[1]]:despawn() else all[step[1]].script = step[2] end
  end })
end
script("a") script("b") shoal.script("idle", {})
shoal.on("start", function()
  for n = 1, %d do all[n] = shoal.spawn { state = { n = n }, script = n %% 3 == 0 and "b" or "a" } end
end)
shoal.system("report", function() print(table.concat(seen, " ")) end)`

func TestATickSeesWhatEarlierTicksDidToItsEntity(t *testing.T) {
	const count = 400 // several batches
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 0))
		scripts := map[int]string{}
		for n := 1; n <= count; n++ {
			scripts[n] = map[bool]string{true: "b", false: "a"}[n%3 == 0]
		}
		var plan, want []string
		for n := 1; n <= count; n++ {
			runs := scripts[n] == "a" || scripts[n] == "b"
			if runs {
				want = append(want, fmt.Sprint(scripts[n], n))
			}
			if random.IntN(4) > 0 {
				continue
			}
			target := min(n+random.IntN(1+random.IntN(200)), count)
			change := []string{"die", "a", "b", "idle", ""}[random.IntN(5)]
			plan = append(plan, fmt.Sprintf("[%d] = {%d, %q}", n, target, change))
			if runs && scripts[target] != "die" {
				scripts[target] = change
			}
		}
		start(t, fmt.Sprintf(meddling, "{"+strings.Join(plan, ", ")+"}", count)).play(1).printed(strings.Join(want, " "))
	}
}

func TestATracebackEndsAtTheTickOfAnEntity(t *testing.T) {
	g := start(t, `shoal.script("bad", { tick = function() error("no") end })`+onStart(`shoal.spawn { script = "bad" }`))
	err := g.Play()
	var traced interface{ Traceback() string }
	if !errors.As(err, &traced) || !strings.HasSuffix(traced.Traceback(), "in function <main.lua:1>\n") {
		t.Fatalf("got %v, with %v", err, traced)
	}
}
