package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// roomGame does what a player's name says.
const roomGame = `
shoal.set_id("roomy")
shoal.net.enable { game = "roomy", players = 2, mode = "MODE" }
shoal.set_budget(1e18)
local deeds = {
  fail = function() error("a secret cause") end,
  loop = function() while true do pcall(function() while true do end end) end end,
  hoard = function() local all = {} for i = 1, 1e9 do all[i] = ("x"):rep(1e4) .. i end end,
  swarm = function() while true do shoal.spawn { Position = {}, Velocity = {}, Sprite = {} } end end,
  quit = shoal.quit,
}
shoal.on("joined", function(who)
  shoal.spawn { Position = { math.random(100), 0 } }:replicate { player = who.player }
  shoal.net.state.names = (shoal.net.state.names or "") .. who.name
  shoal.storage.write("last", { name = who.name })
  shoal.net.state.deed, shoal.net.state.at = who.name, shoal.tick() + 30
end)
shoal.system("deeds", function()
  local state = shoal.net.state
  if state.at == shoal.tick() and deeds[state.deed] and shoal.net.is_server() then deeds[state.deed]() end
end)`

// roomServer is a server of rooms. Its address is that of its metrics, and rooms the players'.
type roomServer struct {
	*match
	game, rooms string
}

func startRooms(t *testing.T, source, args string, env ...string) *roomServer {
	game := t.TempDir()
	must(t, os.WriteFile(filepath.Join(game, "main.lua"), []byte(source), 0o600))
	p := newProcess(t, "run "+game+" --json --serve :0 --data data "+args+matchTicks, env...)
	s := &roomServer{match: &match{process: p, cache: t.TempDir(), web: http.DefaultClient}, game: game}
	log, err := os.Create(filepath.Join(p.Dir, "log"))
	must(t, err)
	defer log.Close()
	p.Stderr = log
	must(t, p.Start())
	s.await("the server's addresses", func() bool {
		found := regexp.MustCompile(`"address":"(.*?)","metrics":"http(.*?)/metrics"`).FindStringSubmatch(p.read("log"))
		if found != nil {
			s.rooms = found[1]
			s.address = "ws" + found[2]
		}
		return found != nil
	})
	return s
}

func (s *roomServer) player(args string) *process {
	return newProcess(s.t, "run "+s.game+" --headless --json --data data "+args, "XDG_CACHE_HOME="+s.cache)
}

func (s *roomServer) enter(room, name string) *process {
	p := s.admit(s.player("--join " + s.rooms + " --room " + room + " --name " + name + matchTicks))
	s.await(name+"'s seat", func() bool { return strings.Contains(s.read("log"), `"name":"`+name+`"`) })
	return p
}

// wantFailure runs a process, which must end with a status and say something.
func (p *process) wantFailure(status int, words string) *process {
	p.t.Helper()
	if !strings.Contains(p.wantExit(status, "", "").stderr.String(), words) {
		p.t.Errorf("%v printed %q, want %q", p.Args[1:], &p.stderr, words)
	}
	return p
}

func TestRoomsOfEitherModeAreMatchesApart(t *testing.T) {
	for _, mode := range []string{"replicated", "rollback"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := startRooms(t, strings.Replace(roomGame, "MODE", mode, 1), "--rooms 2 --record tapes")
			ann, bo, cy := s.enter("red", "Ann"), s.enter("RED", "Bo"), s.enter("../blue", "Cy")
			s.player("--join "+s.rooms+" --room red --name Di").wantFailure(1, "the room is full")
			s.player("--join "+s.rooms+" --room green").wantFailure(1, "the server is full")
			sent := s.metric("ticks_total")
			s.await("some play", func() bool { return s.metric("ticks_total") > sent+60 })

			must(t, s.Process.Signal(syscall.SIGTERM))
			a, b, c := ann.networkResult(), bo.networkResult(), cy.networkResult()
			if a.Player != 0 || b.Player != 1 || c.Player != 0 || a.Hash != b.Hash || a.Hash == c.Hash {
				t.Errorf("the players ended with %+v, %+v and %+v", a, b, c)
			}
			must(t, s.Wait())
			var report struct {
				Opened int `json:"rooms_opened"`
			}
			if json.Unmarshal([]byte(s.stdout.String()), &report) != nil || report.Opened != 2 {
				t.Errorf("the report is %s", &s.stdout)
			}

			stored, _ := filepath.Glob(filepath.Join(s.Dir, "data", "rooms", "*", "data.last.save"))
			tapes, _ := filepath.Glob(filepath.Join(s.Dir, "tapes", "*"))
			if len(stored) != 2 || len(tapes) != 2 {
				t.Fatalf("the rooms have stored %q, and recorded %q", stored, tapes)
			}
			for _, tape := range tapes {
				newProcess(t, "replay "+tape+" "+s.game+" --headless --json").report()
			}
		})
	}
}

func TestARoomWhoseScriptFailsLoopsOrOutgrowsItsMemoryEndsAlone(t *testing.T) {
	t.Parallel()
	s := startRooms(t, strings.Replace(roomGame, "MODE", "replicated", 1), "--rooms 9 --room-memory 4")
	healthy := s.enter("healthy", "Ann")
	for deed, cause := range map[string]string{
		"fail": "a secret cause", "loop": "endless loop", "hoard": "not enough memory", "swarm": "entities hold more than 4 MiB",
	} {
		victim := s.player("--join "+s.rooms+" --room "+deed+" --name "+deed+matchTicks).wantFailure(1, "the match has failed on the server")
		var found []string
		s.await("the log of "+deed, func() bool {
			found = regexp.MustCompile(`"room failed","room":"` + strings.ToUpper(deed) + `","cause":"(.*)","recording":"(.*)"`).FindStringSubmatch(s.read("log"))
			return found != nil
		})
		if !strings.Contains(found[1], cause) || strings.Contains(victim.stderr.String(), cause) || len(s.read(found[2])) == 0 {
			t.Errorf("%s: the log has %q, and the player was told %s", deed, found, &victim.stderr)
		}
		if deed == "fail" {
			newProcess(t, "replay "+filepath.Join(s.Dir, found[2])+" "+s.game+" --headless").wantFailure(1, cause)
		}
	}
	s.player("--join "+s.rooms+" --room over --name quit"+matchTicks).wantExit(0, "{", "")
	s.player("--join "+s.rooms+" --ticks 60").wantExit(0, `{"ticks":60`, "")
	s.await("the rooms to close", func() bool { return s.metric("rooms") == 1 })

	must(t, s.Process.Kill())
	if healthy.Wait() == nil || !strings.Contains(healthy.stderr.String(), "the connection to the server is lost") {
		t.Errorf("the last player was told %s", &healthy.stderr)
	}
}

// menuGame asks for a quick match, plays two, and says what it has seen.
const menuGame = `
shoal.net.enable { game = "menus", players = 2, mode = "MODE" }
shoal.lobby.enable()
shoal.lobby.check_ticket(function(ticket)
  return shoal.lobby.is_signed(ticket.name, ticket.text), "sign in, " .. ticket.name
end)
local joined = 0
shoal.on("joined", function()
  joined = joined + 1
  shoal.net.state.news = (shoal.net.property("mode") or "alone") .. " " .. tostring(shoal.net.property("laps")) .. " " .. joined
end)
local asked, seen = false, 0
shoal.system("menu", { phase = "frame" }, function()
  if shoal.net.role() == "dedicated" then return end
  local room = shoal.lobby.room()
  if not asked then
    asked = true
    shoal.lobby.quick { size = 2, ready_check = true, properties = { mode = "race", laps = 3 } }
  elseif shoal.lobby.failure() then
    error(shoal.lobby.failure())
  elseif room and not room.playing and room.matches == 0 then
    shoal.lobby.ready()
  elseif room and room.matches > seen and shoal.net.role() == "client" and shoal.net.state.news == "race 3 2" then
    seen = room.matches
    print(seen, #room.members, shoal.lobby.link():match("#code=") ~= nil)
    shoal.lobby.rematch()
  elseif room and (room.matches == 3 or seen == 2 and room.players == 1) then
    shoal.quit()
  end
end)`

func TestLuaMenusFindAMatchAndARematchWithTickets(t *testing.T) {
	for _, mode := range []string{"replicated", "rollback"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := startRooms(t, strings.Replace(menuGame, "MODE", mode, 1), "--rooms 9", "SHOAL_TICKET_KEY=key")
			// From: printf NAME | openssl dgst -sha256 -hmac key
			tickets := map[string]string{"Ann": "28492470066575718888055fac51a695f463ced2c8f512313ae89f2610d08db5", "Bo": "aa14b5ccf3e7ae3a039e9ea9403b6a04e889f8b3a55733da3a7032e7161e6515"}
			s.player("--lobby "+s.rooms+" --name Cy --ticket "+tickets["Ann"]+matchTicks).wantFailure(1, "sign in, Cy")
			var players []*process
			for name, ticket := range tickets {
				players = append(players, s.player("--lobby "+s.rooms+" --name "+name+" --ticket "+ticket+matchTicks))
				must(t, players[len(players)-1].Start())
			}
			for _, p := range players {
				if err := p.Wait(); err != nil || !strings.HasPrefix(p.stdout.String(), "1\t2\ttrue\n2\t2\ttrue\n") {
					t.Errorf("%v: %s%s\n%s", err, &p.stdout, &p.stderr, s.read("log"))
				}
			}
			s.await("the room to close", func() bool { return s.metric("rooms") == 0 })
		})
	}
}

func TestMistakesInTheFlagsOfRoomsAreNamed(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--rooms 5":                                 "--rooms needs --serve",
		"--serve :0 --rooms 0":                      "1 or more",
		"--serve :0 --room a":                       "a server takes --rooms N",
		"--serve :0 --proxy 127.0.0.1":              "--proxy needs --rooms",
		"--serve :0 --rooms 1 --proxy nginx":        "needs an address",
		"--serve :0 --rooms 1 --per-address room=1": "connections, rooms or tries",
		"--serve :0 --rooms 1 --advertise here":     "needs an address",
		"--serve :0 --lobby ws://127.0.0.1:1":       "for a game's menus",
	} {
		newProcess(t, "demo parcel --headless --ticks 1 "+args).wantFailure(2, want)
	}
	newProcess(t, "demo fish --serve :0 --rooms 1 --ticks 1").wantFailure(1, "not made for a network")
}

func TestAGameThatNamesItsOwnLobbyTakesANameAndAToken(t *testing.T) {
	t.Parallel()
	const network = `shoal.net.enable { game = "own 1" }`
	s := startRooms(t, network, "--rooms 1 --token sesame")
	must(t, os.WriteFile(filepath.Join(s.game, "main.lua"), []byte(network+`
		shoal.lobby.enable { server = "`+s.rooms+`" }
		shoal.system("menu", { phase = "frame" }, function()
			assert(not shoal.lobby.failure(), shoal.lobby.failure())
			if shoal.lobby.state() == "idle" then shoal.lobby.quick { size = 2 } end
			local room = shoal.lobby.room()
			if room then print(room.members[1].name) shoal.quit() end
		end)`), 0o600))
	p := s.player("--name Ann --token sesame" + matchTicks)
	if err := p.Run(); err != nil || !strings.HasPrefix(p.stdout.String(), "Ann\n") {
		t.Errorf("%v: %s%s", err, &p.stdout, &p.stderr)
	}
}
