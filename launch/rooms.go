package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

const (
	// roomFrameEvery is the number of ticks between a room's frames, which nobody sees.
	roomFrameEvery = 30
	// roomMeasureEvery is the number of ticks between two looks at its entities' memory.
	roomMeasureEvery = 10
	// roomHashEvery is the number of ticks between the checkpoints of its recording.
	roomHashEvery = 600
	// roomGCPercent is below Go's 100, since nearly all garbage is that of set-ups, and would
	// double the memory of each room.
	roomGCPercent = 40
)

// roomMaker sets a game up again for each match, around what all rooms share.
type roomMaker struct {
	*Flags
	game       Game
	options    online.Options
	pool       *jobs.Pool
	assets     asset.Shared
	recordings *recordings
}

// serveRooms is the run of --rooms.
func (f *Flags) serveRooms(game Game) error {
	files, closeFiles, err := game.openFiles()
	if err != nil {
		return err
	}
	defer closeFiles()
	game.Files = files
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(roomGCPercent))
	}
	maker := &roomMaker{Flags: f, game: game, options: f.network.Options, pool: jobs.NewPool(f.workers)}
	defer maker.pool.Close()
	maker.options.Address = f.network.serve
	maker.options.Token = cmp.Or(maker.options.Token, os.Getenv("SHOAL_TOKEN"))
	maker.options.Repeatable = f.given("seed")
	maker.options.Log = slog.New(slog.NewJSONHandler(f.cmd.ErrOrStderr(), nil))

	// One app is set up and never run. It finds the game's faults early, and has its settings.
	sample, err := maker.newApp(app.Config{Seed: 1, Logger: maker.options.Log}, online.Quota{Memory: f.rooms.memory << 20})
	if err != nil {
		return err
	}
	defer sample.Close()
	host, ok := online.MatchOf(sample.World()).(online.RoomHost)
	if !ok {
		return online.ErrNoPlugin
	}
	maker.recordings, err = newRecordings(f.record, savesFolder(sample))
	if err != nil {
		return err
	}
	serving := f.rooms.serving
	serving.Options = maker.options
	serving.CheckTicket = lobby.TicketCheckOf(sample.World())
	serving.NewMatch = maker.newMatch

	// After one interrupt the matches end and the report is made. A second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	if f.given("ticks") {
		seconds := min(float64(f.ticks)/float64(sample.TickRate()), 1e9)
		defer time.AfterFunc(time.Duration(seconds*float64(time.Second)), stop).Stop()
	}
	var report online.RoomsReport
	err = withProfile(f.profile, nil, func() (ran bool, err error) {
		report, err = host.ServeRooms(ctx, serving)
		return err == nil, err
	})
	if err != nil || !f.json {
		return err
	}
	return json.NewEncoder(f.cmd.OutOrStdout()).Encode(report)
}

// newApp sets the game up, with the shared assets and workers, under a quota.
func (m *roomMaker) newApp(config app.Config, quota online.Quota) (*app.App, error) {
	share := func(a *app.App) error {
		ecs.ResourceOf[asset.Store](a.World()).Share(&m.assets)
		ecs.Provide(a.World(), &quota)
		return nil
	}
	game := m.game
	game.Setup = func(a *app.App) error {
		plugins := []app.Plugin{share}
		if m.game.Setup != nil {
			plugins = append(plugins, m.withData(m.game.Setup))
		}
		return a.Use(plugins...)
	}
	config.Pool = m.pool
	return game.newApp(config, audio.Nowhere)
}

// newMatch is [online.RoomsOptions.NewMatch].
func (m *roomMaker) newMatch(room online.RoomSetup) (_ online.RoomMatch, err error) {
	config := app.Config{Seed: m.seed, Logger: room.Log}
	if !m.given("seed") {
		var random [8]byte
		_, _ = rand.Read(random[:])                               // it never fails
		config.Seed = binary.LittleEndian.Uint64(random[:]) % 1e9 // short enough to type after --seed
		config.Began = time.Now().Truncate(time.Second)
	}
	match := &roomMatch{maxBytes: m.rooms.memory << 20}
	quota := online.Quota{Memory: match.maxBytes, Poll: func() error { return cmp.Or(room.Poll(), match.checkMemory()) }}
	a, err := m.newApp(config, quota)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	match.app = a
	match.host = online.MatchOf(a.World()).(online.RoomHost)
	match.playTick = match.tick
	ecs.ResourceOf[app.Verifier](a.World()).On = m.verify

	// Each room has a folder of its own, or rooms would write over each other's slots.
	saves := ecs.ResourceOf[save.Saves](a.World())
	saves.RealTime = true
	if folder := savesFolder(a); folder != "" {
		saves.Storage = save.Folder(filepath.Join(folder, "rooms", fileName(room.Code)))
	}

	// Every match is recorded, since nobody knows yet whether it will fail.
	options := m.options
	options.Seed = config.Seed
	if err := match.host.ServeRoom(room, options); err != nil {
		return nil, err
	}
	match.spool = m.recordings.newSpool(room.Code)
	match.recorder, err = replay.Record(a, match.spool, replay.RecordOptions{
		Header:    replay.Header{Game: saves.Game, Version: saves.Version, Seed: config.Seed, Options: m.Options},
		HashEvery: cmp.Or(m.hashEvery, roomHashEvery), Worlds: saves,
	})
	return match, err
}

// fileName returns a room's code as the name of a file, which it is on every system.
func fileName(code string) string {
	name := url.QueryEscape(code)
	if len(name) > 100 {
		name = asset.IDOf(name).String()
	}
	return "room-" + name + "_"
}

// roomMatch is the [online.RoomMatch] of an app.
type roomMatch struct {
	app      *app.App
	host     online.RoomHost
	playTick func() error // tick, made once so that a batch allocates nothing
	ticks    int
	maxBytes int
	recorder *replay.Recorder
	spool    *spool
}

func (m *roomMatch) Run() (ticks int, over bool, err error) {
	ticks, err = m.host.RunBatch(m.playTick)
	return ticks, m.app.Done(), err
}

func (m *roomMatch) tick() error {
	if err := m.app.PlayUnwatched(roomFrameEvery); err != nil {
		return err
	}
	m.ticks++
	if m.ticks%roomMeasureEvery == 0 {
		return m.checkMemory()
	}
	return nil
}

func (m *roomMatch) checkMemory() error {
	if m.app != nil && m.app.World().Bytes() > m.maxBytes {
		return fmt.Errorf("not enough memory: the room's entities hold more than %d MiB", m.maxBytes>>20)
	}
	return nil
}

func (m *roomMatch) Close(failed bool) (recording string, _ error) {
	defer m.app.Close()
	unwritten := m.recorder.Close()
	recording, err := m.spool.close(failed)
	return recording, cmp.Or(unwritten, err)
}

func (m *roomMatch) Abandon() (recording string, _ error) { return m.spool.close(true) }
