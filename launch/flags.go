package launch

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/render"
)

const maxWorkers = 1024

// Flags are the run flags of one command.
type Flags struct {
	// Preview is the PNG file to write when there is no display. If it is empty,
	// having no display is an error.
	Preview string
	// Options goes into a recording: what its command needs to set the game up again.
	Options map[string]string

	recordFlags

	cmd               *cobra.Command
	set               *pflag.FlagSet // all the run flags, those that the command hides too
	profile, data     string
	debug             string
	headless, json    bool
	ticks, seed       uint64
	workers, monitor  int
	screenshot, input string
	mode              render.Mode
	renderer          render.Renderer
	network           networkFlags
	rooms             roomFlags
	vsync, jit        bool
}

// AddFlags gives a command the run flags, but for those whose names it has already.
func AddFlags(cmd *cobra.Command) *Flags {
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	f := &Flags{cmd: cmd, set: set}
	set.BoolVar(&f.headless, "headless", false, "run with no window or sound, as fast as possible")
	set.Var(cli.UintValue(&f.ticks, 1<<63), "ticks", "stop after `N` ticks (default: when the game quits or is interrupted)")
	set.Var(cli.UintValue(&f.seed, 1<<64-1), "seed", "seed the random numbers with `N` (default: 1 when headless, else from the clock)")
	set.Var(cli.UintValue(&f.workers, maxWorkers), "workers", "use `N` threads (default: one for each CPU)")
	set.BoolVar(&f.jit, "jit", true, "compile hot Lua to machine code; it never changes a result")
	set.BoolVar(&f.json, "json", false, "end by printing the ticks, entities, hash and times as JSON")
	set.StringVar(&f.screenshot, "screenshot", "", "save the last tick as `FILE.png`")
	set.StringVar(&f.input, "input", "", "play the actions in `FILE`, whose lines are: TICK [pN] ACTION VALUE [VALUE]")
	set.Var(enumValue{&f.mode}, "window", "the `kind` of window: windowed, borderless or fullscreen")
	set.Var(cli.UintValue(&f.monitor, 1<<16), "monitor", "open on monitor `N`; 0 is the primary")
	set.BoolVar(&f.vsync, "vsync", true, "wait for the monitor between frames")
	set.Var(enumValue{&f.renderer}, "renderer", "the `kind` of renderer: gpu or software")
	set.StringVar(&f.profile, "cpuprofile", "", "write a profile of the run to `FILE`, for go tool pprof")
	set.StringVar(&f.debug, "debug", "", "wait for an editor to debug the Lua at `ADDR`, a port of this machine")
	set.StringVar(&f.data, "data", "", "keep saves and stored tables in `DIR` (default: the user's data folder)")
	f.addRecordFlags(set)
	f.network.add(set)
	f.rooms.add(set)
	cmd.Flags().AddFlagSet(set)
	cli.CompleteWords(cmd, "window", "windowed", "borderless", "fullscreen")
	cli.CompleteWords(cmd, "renderer", "gpu", "software")
	cli.CompleteFiles(cmd, "screenshot", "png")
	cli.CompleteFolders(cmd, "data")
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

// enumValue adapts a type that parses its own names to pflag.Value.
type enumValue struct {
	value interface{ Set(string) error }
}

func (c enumValue) Type() string          { return "kind" }
func (c enumValue) String() string        { return "" }
func (c enumValue) Set(text string) error { return c.value.Set(text) }

func (f *Flags) checkOutputs() error {
	if err := f.checkData(); err != nil {
		return err
	}
	if f.given("screenshot") {
		if err := cli.CheckPNG("screenshot", f.screenshot); err != nil {
			return err
		}
	}
	if f.given("cpuprofile") {
		return cli.CheckOutput("cpuprofile", f.profile, "a profile", "\x1f\x8b")
	}
	return nil
}
