package launch

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/render"
)

const mostWorkers = 1024

// Flags are the run flags of one command.
type Flags struct {
	// Preview is the PNG file to write when there is no display. If it is empty,
	// having no display is an error.
	Preview string
	timeFlags

	cmd               *cobra.Command
	set               *pflag.FlagSet // all the run flags, those that the command hides too
	profile           string
	headless, json    bool
	ticks, seed       uint64
	workers, monitor  int
	screenshot, input string
	mode              render.Mode
	renderer          render.Renderer
	network           networkFlags
	vsync             bool
}

// AddFlags gives a command the run flags, but for those whose names it has already.
func AddFlags(cmd *cobra.Command) *Flags {
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	f := &Flags{cmd: cmd, set: set}
	set.BoolVar(&f.headless, "headless", false, "run with no window or sound, as fast as possible")
	set.Var(Whole(&f.ticks, 1<<63), "ticks", "stop after `N` ticks (default: when the game quits or is interrupted)")
	set.Var(Whole(&f.seed, 1<<64-1), "seed", "seed the random numbers with `N` (default: 1 when headless, else from the clock)")
	set.Var(Whole(&f.workers, mostWorkers), "workers", "use `N` threads (default: one for each CPU)")
	set.BoolVar(&f.json, "json", false, "end by printing the ticks, entities, hash and times as JSON")
	set.StringVar(&f.screenshot, "screenshot", "", "save the last tick as `FILE.png`")
	set.StringVar(&f.input, "input", "", "play the actions in `FILE`, whose lines are: TICK [pN] ACTION VALUE [VALUE]")
	set.Var(choice{&f.mode}, "window", "the `kind` of window: windowed, borderless or fullscreen")
	set.Var(Whole(&f.monitor, 1<<16), "monitor", "open on monitor `N`; 0 is the primary")
	set.BoolVar(&f.vsync, "vsync", true, "wait for the monitor between frames")
	set.Var(choice{&f.renderer}, "renderer", "the `kind` of renderer: gpu or software")
	set.StringVar(&f.profile, "cpuprofile", "", "write a profile of the run to `FILE`, for go tool pprof")
	f.addTimeFlags(set)
	f.network.add(set)
	cmd.Flags().AddFlagSet(set)
	CompleteWords(cmd, "window", "windowed", "borderless", "fullscreen")
	CompleteWords(cmd, "renderer", "gpu", "software")
	CompleteFiles(cmd, "screenshot", "png")
	return f
}

func (f *Flags) given(name string) bool { return f.set.Changed(name) }

// override applies the flags that were given over the game's own choices.
func (f *Flags) override(d *render.Display) {
	if f.given("window") {
		d.Mode = f.mode
	}
	if f.given("monitor") {
		d.Monitor = f.monitor
	}
	if f.given("vsync") {
		d.NoVSync = !f.vsync
	}
	if f.given("renderer") {
		d.Renderer = f.renderer
	}
}

// Whole returns a flag's value that takes a whole number from 0 to most.
func Whole[T int | uint64](value *T, most T) pflag.Value { return whole[T]{value, most} }

type whole[T int | uint64] struct {
	value *T
	most  T
}

func (w whole[T]) Type() string   { return "number" }
func (w whole[T]) String() string { return fmt.Sprint(*w.value) }

func (w whole[T]) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange) || err == nil && n > uint64(w.most):
		return fmt.Errorf("the most is %d", w.most)
	case err != nil:
		return errors.New("it needs a whole number, 0 or more")
	}
	*w.value = T(n)
	return nil
}

// choice makes a flag.Value a pflag.Value.
type choice struct {
	value interface{ Set(string) error }
}

func (c choice) Type() string          { return "kind" }
func (c choice) String() string        { return "" }
func (c choice) Set(text string) error { return c.value.Set(text) }
