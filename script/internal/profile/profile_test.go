package profile_test

import (
	"bytes"
	"io"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/pprof/profile"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/script"
)

const game = `local function crunch(n)
  local x = 0
  for i = 1, n do
    x = x + i * 0.5 - i / 3
    if x < -1 then
      x = x * x * x * x * x * x
    end
    x = x * 0.5 + i / 7
  end
  return x
end
shoal.on("start", function()
  shoal.run(function()
    while true do
      total = crunch(200000)
      shoal.wait()
    end
  end)
end)
shoal.system("words", function()
  text = string.rep("ab", 20000):gsub("a", "c")
end)`

func start(t *testing.T, noJIT, labelled bool) (*app.App, luatools.Scripts) {
	t.Helper()
	a, err := shoal.New(shoal.Game{Files: fstest.MapFS{"main.lua": {Data: []byte(game)}}, Setup: func(a *app.App) error {
		ecs.ResourceOf[luatools.Link](a.World()).Profile = labelled
		return a.Use(script.Plugin(script.Options{Output: io.Discard, NoJIT: noJIT}))
	}}, app.Config{Workers: 1})
	must(t, err)
	t.Cleanup(a.Close)
	return a, ecs.ResourceOf[luatools.Link](a.World()).Scripts
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTimesNameWhatRanAndChangeNoHash(t *testing.T) {
	plain, _ := start(t, false, false)
	must(t, plain.Step(10))
	for _, noJIT := range []bool{false, true} {
		a, scripts := start(t, noJIT, false)
		must(t, a.Step(2))
		scripts.SetTimed(true)
		must(t, a.Step(6))
		functions, lines := scripts.Times()
		if functions["main.lua:crunch"] == 0 || functions["string.gsub"] == 0 {
			t.Errorf("the functions are %v", functions)
		}
		if lines["main.lua:4"] == 0 || lines["main.lua:8"] == 0 || lines["main.lua:21"] == 0 || lines["main.lua:6"] != 0 {
			t.Errorf("the lines are %v", lines)
		}
		scripts.SetTimed(false)
		must(t, a.Step(2))
		if functions, _ := scripts.Times(); len(functions) > 0 || a.World().Hash() != plain.World().Hash() {
			t.Errorf("it went on to measure %v, or the hash differs", functions)
		}
	}
}

// hasCalls reports whether some sample has functions that end so, in this order from the outside.
func hasCalls(p *profile.Profile, calls ...string) bool {
	return slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool {
		rest := calls
		for _, l := range slices.Backward(s.Location) {
			for _, line := range slices.Backward(l.Line) {
				if len(rest) > 0 && strings.HasSuffix(line.Function.Name, rest[0]) {
					rest = rest[1:]
				}
			}
		}
		return len(rest) == 0
	})
}

func TestACPUProfileHasLuaBetweenItsCallersAndWhatItCalls(t *testing.T) {
	for _, noJIT := range []bool{false, true} {
		a, scripts := start(t, noJIT, true)
		must(t, a.Step(3)) // by when it is compiled
		var inLoop, inNative bool
		for tries := 0; !inLoop || !inNative; tries++ {
			if tries == 30 {
				t.Fatalf("without the JIT: %t; the loop was seen: %t; the native: %t", noJIT, inLoop, inNative)
			}
			var raw bytes.Buffer
			must(t, pprof.StartCPUProfile(&raw))
			must(t, a.Step(50))
			pprof.StopCPUProfile()
			data, err := scripts.Annotate(raw.Bytes())
			must(t, err)
			p, err := profile.ParseData(data)
			must(t, err)
			inLoop = inLoop || hasCalls(p, "(*App).Step", "runTasks", "main.lua:shoal.run@13", "main.lua:crunch")
			inNative = inNative || hasCalls(p, "(*App).Step", "main.lua:shoal.system(words)", "string.gsub", ").gsub")
		}
	}
}
