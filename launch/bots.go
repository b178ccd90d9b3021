package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/launch/internal/bots"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/save"
)

const (
	maxBots       = 10_000
	maxBotSeconds = 3600
	maxRoomSize   = 1024
)

// botFlags are the flags of the command "bots".
type botFlags struct {
	bots.Options
	seconds       int
	input, replay string
	profile       string
	json          bool
}

// BotsCommand returns the command that loads a server with bots. Find gets its arguments, and
// returns the game that they play.
func BotsCommand(use string, find func(args []string) (Game, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: "Load a server with bots, and report how it does",
		Long: "Have bots join a server of the game, with or without rooms, and play for a time. Their input is\n" +
			"random unless a file gives it. The exit status is 1 if one is refused or lost.",
		Args: cli.NoArguments,
	}
	f := &botFlags{Options: bots.Options{Players: 10}, seconds: 10}
	f.Seed = 1
	set := cmd.Flags()
	set.StringVar(&f.Address, "join", "", "play on the server at `ws://HOST:PORT`, or wss://")
	set.Var(cli.UintValue(&f.Players, maxBots), "players", "run `N` bots")
	set.Var(cli.UintValue(&f.seconds, maxBotSeconds), "seconds", "measure for `S` seconds, once they have joined")
	set.Var(cli.UintValue(&f.Seed, 1<<64-1), "seed", "seed their random input with `N`")
	set.StringVar(&f.input, "input", "", "have each play the actions in `FILE`")
	set.StringVar(&f.replay, "replay", "", "have each repeat a player of the recording in `FILE`")
	set.StringVar(&f.Room, "room", "", "put all in the room `NAME` (default: each asks for a quick match)")
	set.Var(cli.UintValue(&f.RoomOptions.Size, maxRoomSize), "size", "ask for rooms of `N` players")
	set.StringToStringVar(&f.RoomOptions.Properties, "property", nil, "ask for rooms with this `NAME=VALUE`; it repeats")
	set.Lookup("property").DefValue = ""
	set.StringVar(&f.Token, "token", "", "the server's secret `T` (default: $SHOAL_TOKEN)")
	set.StringVar(&f.Ticket, "ticket", "", "the `TEXT` for the server's check of tickets (default: $SHOAL_TICKET)")
	set.DurationVar(&f.Lag, "lag", 0, "add the time `D`, such as 150ms, to each round trip")
	set.StringVar(&f.profile, "cpuprofile", "", "write a profile of the bots to `FILE`, for go tool pprof")
	set.BoolVar(&f.json, "json", false, "print the report as JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := f.check(); err != nil {
			return err
		}
		game, err := find(args)
		if err != nil {
			return err
		}
		return f.run(cmd, game)
	}
	return cmd
}

func (f *botFlags) check() error {
	u, err := url.Parse(f.Address)
	switch {
	case err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Hostname() == "":
		return cli.Usagef("--join needs the server's address, such as ws://127.0.0.1:7777")
	case f.Players == 0 || f.seconds == 0:
		return cli.Usagef("--players and --seconds need a number, 1 or more")
	case f.input != "" && f.replay != "":
		return cli.Usagef("use --input or --replay, not both")
	case f.Lag < 0 || f.Lag > 2*time.Second:
		return cli.Usagef("--lag needs a time from 0 to 2s")
	case f.profile != "":
		return cli.CheckOutput("cpuprofile", f.profile, "a profile", "\x1f\x8b")
	}
	return nil
}

func (f *botFlags) run(cmd *cobra.Command, game Game) error {
	files, closeFiles, err := game.openFiles()
	if err != nil {
		return err
	}
	defer closeFiles()
	game.Files = files
	newApp := botApps(game)
	f.NewApp = func() (*app.App, error) { return newApp(1) }
	f.Input, err = f.readInput(newApp)
	if err != nil {
		return err
	}
	f.Address = strings.TrimRight(f.Address, "/")
	f.Time = time.Duration(f.seconds) * time.Second
	f.Token = cmp.Or(f.Token, os.Getenv("SHOAL_TOKEN"))
	f.Ticket = cmp.Or(f.Ticket, os.Getenv("SHOAL_TICKET"))

	// After one interrupt the bots leave and the report is made. A second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	var report bots.Report
	err = withProfile(f.profile, nil, func() (ran bool, err error) {
		report, err = bots.Run(ctx, f.Options)
		return err == nil, err
	})
	switch {
	case err != nil:
	case f.json:
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	default:
		fmt.Fprint(cmd.OutOrStdout(), report)
	}
	return cmp.Or(err, report.Err())
}

// appMaker sets a game up with a seed.
type appMaker func(seed uint64) (*app.App, error)

// botApps returns what sets a game up for a bot: silent, with shared assets, with no saves, and
// with menus that cannot reach a lobby.
func botApps(game Game) appMaker {
	var assets asset.Shared
	isolate := func(a *app.App) error {
		ecs.ResourceOf[save.Saves](a.World()).Storage = save.Nowhere()
		if lobby.Has(a.World()) {
			lobby.Of(a.World()).Mute()
		}
		return nil
	}
	share := func(a *app.App) error {
		ecs.ResourceOf[asset.Store](a.World()).Share(&assets)
		return nil
	}
	plugins := []app.Plugin{share, isolate}
	if game.Setup != nil {
		plugins = append(plugins, game.Setup, isolate)
	}
	game.Setup = func(a *app.App) error { return a.Use(plugins...) }
	return func(seed uint64) (*app.App, error) {
		return game.newApp(app.Config{Seed: seed, Workers: 1, Logger: slog.New(slog.DiscardHandler)}, audio.Nowhere)
	}
}

// readInput returns what steers the bots.
func (f *botFlags) readInput(newApp appMaker) (func(bot int) app.Plugin, error) {
	switch {
	case f.input != "":
		data, err := asset.ReadFile(asset.Dir("."), f.input)
		return func(int) app.Plugin { return input.Play(f.input, data) }, err
	case f.replay != "":
		steer, err := f.readReplay(newApp)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.replay, err)
		}
		return steer, nil
	}
	return bots.Random(f.Seed), nil
}

func (f *botFlags) readReplay(newApp appMaker) (func(bot int) app.Plugin, error) {
	recording, err := readRecording(f.replay)
	if err != nil {
		return nil, err
	}
	a, err := newApp(recording.Seed)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	saves := ecs.ResourceOf[save.Saves](a.World())
	if err := a.Start(); err != nil {
		return nil, err
	}
	if recording.Game != saves.Game {
		return nil, fmt.Errorf("it is a recording of %.80q, and this game is %q", recording.Game, saves.Game)
	}
	return bots.Recorded(a, recording, saves)
}
