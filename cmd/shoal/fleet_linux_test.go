package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/shoal/shoal/internal/testtool"
)

// fleet is NATS and three servers, each a process.
type fleet struct {
	*testing.T
	nats    *testtool.NATS
	servers []*roomServer
}

func startFleet(t *testing.T, source, args string) *fleet {
	f := &fleet{T: t, nats: testtool.StartNATS(t, "-js")}
	for range 3 {
		f.servers = append(f.servers, startRooms(t, source, "--rooms 9 --nats "+f.nats.URL+" "+args))
	}
	return f
}

func (s *roomServer) logged(text string) int { return strings.Count(s.read("log"), text) }

// enter has a player knock at one server, and returns the player and the server that gave a seat.
func (f *fleet) enter(door *roomServer, room, name string, more ...string) (*process, *roomServer) {
	p := door.player("--join " + door.rooms + " --room " + room + " --name " + name + matchTicks)
	p.Args = append(p.Args, more...)
	log, err := os.Create(filepath.Join(p.Dir, "log"))
	must(f.T, err)
	f.Cleanup(func() { _ = log.Close() })
	p.Stderr = io.MultiWriter(log, &p.stderr)
	must(f.T, p.Start())
	at := -1
	door.await(name+"'s seat", func() bool {
		at = slices.IndexFunc(f.servers, func(s *roomServer) bool { return s.logged(`"name":"`+name+`"`) > 0 })
		return at >= 0 && (name == "quit" || strings.Contains(p.read("log"), "msg=joined")) // that one may end the match first
	})
	return p, f.servers[at]
}

func (s *roomServer) awaitPlay() {
	ticks := s.metric("ticks_total")
	s.await("some play", func() bool { return s.metric("ticks_total") > ticks+30 })
}

// wantUnharmed waits for a player, who must have joined once, and have played to the end.
func (p *process) wantUnharmed() networkResult {
	p.t.Helper()
	result := p.networkResult()
	if log := p.stderr.String(); strings.Count(log, "msg=joined") != 1 || strings.Contains(log, "lost") {
		p.t.Errorf("%v logged\n%s", p.Args[1:], log)
	}
	return result
}

func TestAFleetSurvivesAKilledServerARestartOfNATSAndADrain(t *testing.T) {
	t.Parallel()
	f := startFleet(t, strings.Replace(roomGame, "MODE", "replicated", 1), "")
	ann, killed := f.enter(f.servers[0], "red", "Ann")
	bo, drained := f.enter(f.servers[0], "green", "Bo")
	cy, healthy := f.enter(f.servers[0], "blue", "Cy")
	if killed == drained || drained == healthy || healthy == killed {
		t.Fatal("three rooms are not on three servers")
	}

	// A server dies with a room open. Its player is told, and the name comes free while the next still asks.
	must(t, killed.Process.Kill())
	di, _ := f.enter(healthy, "red", "Di", "--ticks", "240")
	if ann.Wait() == nil || !strings.Contains(ann.stderr.String(), "the connection to the server is lost") {
		t.Errorf("the killed server's player was told %s", &ann.stderr)
	}
	di.wantUnharmed()

	// NATS dies, and comes back empty.
	f.nats.Kill()
	for _, s := range []*roomServer{drained, healthy} {
		s.await("the loss of NATS", func() bool { return s.logged("lost the fleet") > 0 })
		s.awaitPlay()
	}
	f.nats.Start()
	for _, s := range []*roomServer{drained, healthy} {
		s.await("NATS", func() bool { return s.logged("rejoined the fleet") == s.logged("lost the fleet") })
	}
	ed, at := f.enter(drained, "blue", "Ed")
	if at != healthy {
		t.Error("the room was opened a second time")
	}

	// A server that is told to stop sends new rooms away, and lasts until its match has ended.
	must(t, drained.Process.Signal(syscall.SIGTERM))
	drained.await("the drain", func() bool { return strings.Contains(drained.get("/healthz"), "about to stop") })
	flo, at := f.enter(drained, "white", "Flo")
	if at != healthy {
		t.Error("the draining server has opened a room")
	}
	drained.awaitPlay()
	f.enter(healthy, "green", "quit")
	bo.wantUnharmed()
	must(t, drained.Wait())

	// The last server has had the same matches all along.
	healthy.awaitPlay()
	for player, p := range []*process{cy, ed} {
		must(t, p.Process.Signal(os.Interrupt))
		if got := p.wantUnharmed().Player; got != player {
			t.Errorf("player %d had seat %d", player, got)
		}
	}
	must(t, flo.Process.Signal(os.Interrupt))
	flo.wantUnharmed()
	if healthy.metric("rooms_failed_total") != 0 {
		t.Errorf("the healthy server logged\n%s", healthy.read("log"))
	}
}

func TestADrainEndsAtItsTime(t *testing.T) {
	t.Parallel()
	f := startFleet(t, strings.Replace(roomGame, "MODE", "rollback", 1), "--drain 300ms")
	ann, s := f.enter(f.servers[0], "den", "Ann")
	must(t, s.Process.Signal(syscall.SIGTERM))
	must(t, s.Wait())
	ann.wantUnharmed()
	if s.logged(`"draining","matches":1`) != 1 {
		t.Errorf("the server logged\n%s", s.read("log"))
	}
}

// botGame stores a table for each direction in which a player has moved.
const botGame = `
shoal.set_id("botty")
shoal.net.enable { game = "botty", players = 4, mode = "MODE" }
local seen = {}
shoal.system("watch", function()
  for player = 1, 4 do
    local x, y = shoal.input.axis("move", player)
    local what = x .. " " .. y
    if not seen[what] then
      seen[what] = true
      shoal.storage.write("moved-" .. (x > 0.9 and "right" or y > 0.9 and "down" or x < 0 and "left" or "else"), {})
    end
  end
end)`

type botReport struct {
	Joined, Failed, Ticks int
	Late                  int                    `json:"late_ticks"`
	RoundTrip             struct{ P50, Max int } `json:"round_trip_ms"`
	Sent                  int                    `json:"bytes_sent"`
	Received              int                    `json:"bytes_received"`
}

func (p *process) botReport() (r botReport) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &r); err != nil {
		p.t.Fatalf("%v printed %s%s", p.Args[1:], &p.stdout, &p.stderr)
	}
	return r
}

func (s *roomServer) bots(args string) *process {
	return newProcess(s.t, "bots "+s.game+" --json --join "+s.rooms+" "+args)
}

func (s *roomServer) sawMove(direction string) bool {
	found, _ := filepath.Glob(filepath.Join(s.Dir, "data", "rooms", "*", "*moved*"+direction+"*"))
	return len(found) > 0
}

// playUntil runs bots until something holds, and returns their report.
func (s *roomServer) playUntil(bots *process, what string, holds func() bool) botReport {
	must(s.t, bots.Start())
	s.await(what, holds)
	must(s.t, bots.Process.Signal(os.Interrupt))
	_ = bots.Wait() // it fails if a bot had yet to join
	return bots.botReport()
}

func TestBotsPlayOnAFleetInEitherModeAndStopByThemselves(t *testing.T) {
	for _, mode := range []string{"replicated", "rollback"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			f := startFleet(t, strings.Replace(botGame, "MODE", mode, 1), "")
			r := f.servers[0].bots("--players 6 --size 2 --seconds 2 --lag 100ms").wantExit(0, "{", "").botReport()
			if r.Joined != 6 || r.Ticks == 0 || r.Sent == 0 || r.Received == 0 || r.RoundTrip.P50 != 0 && r.RoundTrip.Max < 50 {
				t.Errorf("the report is %+v", r)
			}
			for _, s := range f.servers {
				s.await("the bots to have left", func() bool { return s.metric("rooms") == 0 })
			}
		})
	}
}

func TestBotsPlayRandomInputAFileOrARecording(t *testing.T) {
	t.Parallel()
	source := strings.Replace(botGame, "MODE", "replicated", 1)
	s := startRooms(t, source, "--rooms 9")
	s.playUntil(s.bots("--players 2 --seconds 200 --input moves").write("moves", "0 move 1 0"), "the file's move", func() bool { return s.sawMove("right") })

	alone := s.player("--ticks 30 --input moves --record tape").write("moves", "10 move 0 1")
	must(t, alone.Run())
	s.playUntil(s.bots("--players 1 --seconds 200 --replay "+filepath.Join(alone.Dir, "tape")), "the recorded move", func() bool { return s.sawMove("down") })
	if s.sawMove("left") {
		t.Error("a bot has moved at random")
	}
	s.playUntil(s.bots("--players 3 --seconds 200 --room den"), "a random move", func() bool { return s.sawMove("left") })
}

func TestBotsPlayOnAServerOfOneMatchAndReportRefusals(t *testing.T) {
	t.Parallel()
	game := t.TempDir()
	must(t, os.WriteFile(filepath.Join(game, "main.lua"), []byte(strings.Replace(botGame, "MODE", "replicated", 1)), 0o600))
	server := newProcess(t, "run "+game+" --headless --serve :0 --data data"+matchTicks)
	log, err := os.Create(filepath.Join(server.Dir, "log"))
	must(t, err)
	defer log.Close()
	server.Stderr = log
	must(t, server.Start())
	m := &match{process: server}
	m.await("its address", func() bool {
		m.address = regexp.MustCompile(`ws://127\.0\.0\.1:\d+`).FindString(m.read("log"))
		return m.address != ""
	})

	bots := newProcess(t, "bots "+game+" --json --players 5 --seconds 1 --join "+m.address).wantFailure(1, "the match is full")
	if r := bots.botReport(); r.Joined != 4 || r.Failed != 1 || r.Received == 0 {
		t.Errorf("the report is %+v", r)
	}
	must(t, server.Process.Kill())
	_ = server.Wait()
	newProcess(t, "bots "+game+" --players 2 --seconds 200 --join "+m.address).wantFailure(1, "2 of 2 bots failed")
}

func TestMistakesInTheFlagsOfFleetsAndBotsAreNamed(t *testing.T) {
	t.Parallel()
	const server = "demo parcel --headless --ticks 1 "
	for args, want := range map[string]string{
		server + "--serve :0 --nats nats://127.0.0.1:x":                       "--nats needs --rooms",
		server + "--serve :0 --rooms 1 --nats=":                               "--nats needs an address",
		server + "--serve :0 --rooms 1 --proxy ::1 --nats nats://127.0.0.1:x": "--nats needs --advertise",
		server + "--serve 0.0.0.0:0 --rooms 1 --nats nats://127.0.0.1:x":      "--nats needs --advertise",
		"bots missing": "--join needs",
		"bots missing --join ws://127.0.0.1:0 --players 0":          "1 or more",
		"bots missing --join ws://127.0.0.1:0 --players 10001":      "--players",
		"bots missing --join ws://127.0.0.1:0 --seconds 3601":       "--seconds",
		"bots missing --join ws://127.0.0.1:0 --input a --replay b": "not both",
	} {
		newProcess(t, args).wantFailure(2, want)
	}
}
