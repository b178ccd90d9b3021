package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

const maxRecordingSize = 2 << 30

// playback is the recording that a run plays.
type playback struct {
	*replay.Recording
	name   string
	player *replay.Player
}

func (p *playback) file() string {
	if p == nil {
		return ""
	}
	return p.name
}

// ReplayCommand returns the command that plays a recording. It takes up to maxArgs arguments:
// the first is the file, and find gets the rest and returns the game that the recording is of.
func ReplayCommand(use string, maxArgs int, find func(h replay.Header, args []string) (Game, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: "Play a recording, and fail where the game differs from it",
		Long: "Play a file made with --record, in a window or headless. The exit status is 1 if\n" +
			"the game differs from it at a checkpoint.",
		Args: cli.Arguments(1, maxArgs),
	}
	f := AddFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if f.given("input") {
			return cli.Usagef("a recording holds its own input: drop --input")
		}
		r, err := readRecording(args[0])
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if f.given("seed") && f.seed != r.Seed {
			return cli.Usagef("%s was recorded with the seed %d: drop --seed", args[0], r.Seed)
		}
		game, err := find(r.Header, args[1:])
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		f.Options = r.Options
		f.playing = &playback{Recording: r, name: args[0]}
		return f.Run(game)
	}
	return cmd
}

func readRecording(name string) (*replay.Recording, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or a device, not a recording")
	case info.Size() > maxRecordingSize:
		return nil, fmt.Errorf("it is larger than a recording may be, which is %d GiB", maxRecordingSize>>30)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return replay.Decode(data)
}

func (r *run) startPlayback() (err error) {
	p := r.playing
	if p == nil {
		return nil
	}
	if err := r.app.Start(); err != nil {
		return err
	}
	saves := ecs.ResourceOf[save.Saves](r.app.World())
	if p.Game != saves.Game {
		return fmt.Errorf("%s: it is a recording of %.80q, and this game is %q", p.name, p.Game, saves.Game)
	}
	saves.Storage = save.Nowhere() // the player's own saves must be neither read nor replaced
	r.warnOfMismatch(p, saves.Version)
	if r.headless {
		// Step even while paused: the menu click that resumed the game was not recorded.
		r.app.Pace().Steps = 1
		event.Subscribe(r.app.Bus(), func(app.Ticked) { r.app.Pace().Steps = 1 })
	}
	p.player, err = replay.Play(r.app, p.Recording, replay.PlayOptions{Worlds: saves, KeepGoing: p.Version != saves.Version})
	if err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	return nil
}

func (f *Flags) warnOfMismatch(p *playback, version int) {
	if p.Simulation != replay.Simulation() {
		f.note("%s was recorded under simulation version %d, and this is %d: its hashes may differ", p.name, p.Simulation, replay.Simulation())
	}
	if p.Version != version {
		f.note("%s was recorded by version %d of the game, and this is %d: its hashes may differ", p.name, p.Version, version)
	}
	if e := p.Edited; e != nil {
		f.note("%s is marked as edited after %d ticks (%.200q): from there on its hashes may differ", p.name, e.After, e.Why)
	}
	if p.Cut {
		f.note("%s is cut short, as by a crash: playing the %d ticks that it holds", p.name, p.Ticks)
	}
}

// playbackError returns what went wrong with the recording, if one was played.
func (r *run) playbackError(interrupted bool) error {
	switch p := r.playing; {
	case p == nil:
	case p.player.Err() != nil:
		return fmt.Errorf("%s: %w", p.name, p.player.Err())
	case p.player.Played() < p.Ticks && r.headless && !interrupted && !r.given("ticks"):
		return fmt.Errorf("%s: the game quit after %d ticks, and the recording goes on to %d", p.name, p.player.Played(), p.Ticks)
	}
	return nil
}
