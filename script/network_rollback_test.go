package script_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

func (g game) session() *netplay.Session { return ecs.ReadResource[netplay.Session](g.World()) }

func startWithSeed(t *testing.T, seed uint64, main string) game {
	g, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Seed: seed, Workers: 1}, script.Options{})
	g.must(err)
	return g
}

func TestOrdinaryLuaPlaysARollbackMatchAndPrintsOnlyWhatIsConfirmed(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable{mode = "rollback"}
		shoal.input.button("fire", "Space")
		shoal.physics.set{gravity = {0, 300}}
		local shots, frames = setmetatable({}, {__index = function() return 0 end}), 0
		shoal.on("start", function() shoal.spawn{Position = {0, 100}, Collider = {size = {400, 20}}} end)
		shoal.system("fire", function()
			for player = 1, 2 do
				if shoal.input.down("fire", player) and shoal.tick() % 10 == 0 then
					shoal.run(function()
						local e = shoal.spawn{Position = {math.random(40), 60}, Collider = {size = 10}, RigidBody = {}}
						shoal.wait(2)
						shots[player] = shots[player] + 1
						print(shoal.tick(), player, shots[player], e.Position.y)
						shoal.storage.write("best", {shots[1], shots[2]})
					end)
				end
			end
			if shots[2] == 4 then shoal.quit() end -- which only a wrong guess reaches
		end)
		shoal.command("say", function(data, player) print(data.text:upper(), player) end)
		shoal.system("menu", {phase = "frame"}, function()
			frames = frames + 1
			if frames == 100 and shoal.net.player() == 2 then
				shoal.send("say", {text = 5})
				shoal.send("say", {text = "h\27i"})
			end
		end)`)
	for _, g := range []game{server, ann, bo} {
		ecs.ResourceOf[save.Saves](g.World()).Storage = save.Folder(t.TempDir())
	}
	run(60)
	for bo.ticks() < 95 {
		run(1)
	}
	ann.key(input.KeySpace, true)
	bo.key(input.KeySpace, true)
	for bo.ticks() < 129 {
		run(1)
	}
	bo.key(input.KeySpace, false)
	run(60)
	ann.key(input.KeySpace, false)
	run(60)

	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(server.out.String(), "\t", " ")), "\n")
	if len(want) < 10 || !strings.Contains(server.out.String(), "HI\t2") {
		t.Errorf("the server printed %q", want)
	}
	best, err := ecs.ResourceOf[save.Saves](server.World()).Storage.Read("data.best")
	server.must(err)
	for _, g := range []game{ann, bo} {
		g.printed(want...)
		own, _ := ecs.ResourceOf[save.Saves](g.World()).Storage.Read("data.best")
		if s := g.session(); s.Rollbacks == 0 || s.Checks < 100 || s.Desyncs > 0 || g.Done() || string(own) != string(best) {
			t.Errorf("stored %s, quit: %t, with the session %+v", own, g.Done(), *s)
		}
	}
}

func (g game) ticks() uint64 { return ecs.ReadResource[app.Clock](g.World()).Tick }

func TestATickOfARollbackGameCannotAskWhoPlaysHere(t *testing.T) {
	for _, call := range []string{"player", "state_of"} {
		g := start(t, `shoal.net.enable{mode = "rollback"} shoal.system("s", function() shoal.net.`+call+`() end)`)
		if err := g.Play(); err == nil || !strings.Contains(err.Error(), "a tick cannot ask who plays here") {
			t.Errorf("%s gave %v", call, err)
		}
	}
}

// The two machines have different seeds, and each has made its own random level by then.
func TestALuaMenuHostsJoinsAndKicksAndKeepsItsOwnVariables(t *testing.T) {
	for _, mode := range []string{"replicated", "rollback"} {
		main := `
			shoal.net.enable{mode = "` + mode + `"}
			local width, height = math.random(1e6), nil
			shoal.on("start", function() height = math.random(1e6) end)
			local steps = {
				host = function() shoal.net.host{address = ":0", name = "Ann"} end,
				join = function(address) shoal.net.join(address, {name = "Bo"}) end,
				kick = function() shoal.net.kick(2, "bye") end,
				level = function() print(width, height) end,
			}
			local asked = 0
			shoal.system("menu", {phase = "frame"}, function()
				local ask = shoal.storage.read("ask" .. asked + 1)
				asked = asked + 1
				if ask then steps[ask[1]](ask[2]) end
				if asked % 10 == 0 then shoal.storage.write("shown", {shoal.net.role(), shoal.net.failure(), shoal.net.round_trip(2) > 0}) end
			end)`
		host, guest := menu{game: startWithSeed(t, 1, main)}, menu{game: startWithSeed(t, 2, main)}
		until := func(what string, done func() bool) {
			t.Helper()
			for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
				host.ask("")
				guest.ask("")
				if time.Now().After(deadline) || guest.session().Failure != "" && !done() {
					t.Fatalf("%s: waited for %s: %+v", mode, what, *guest.session())
				}
			}
		}
		host.ask(`"host"`)
		guest.ask(`"level"`)
		own := guest.out.String()
		until("the port", func() bool { return host.session().Address != "" })
		guest.ask(`"join", "` + host.session().Address + `"`)
		until("the match", func() bool { return strings.Contains(guest.shown(), "true") && strings.Contains(host.shown(), "true") })
		guest.out.Reset()
		host.ask(`"level"`)
		guest.ask(`"level"`)
		if level := guest.out.String(); level != host.out.String() || level == own || guest.session().Desyncs > 0 {
			t.Errorf("%s: the host has the level %q, and the guest %q, after %d desyncs", mode, host.out, level, guest.session().Desyncs)
		}
		host.ask(`"kick"`)
		until("the kick", func() bool { return guest.session().Role == netplay.Alone })
		for range 10 {
			guest.ask("")
		}
		if shown := guest.shown(); !strings.Contains(shown, "alone") || !strings.Contains(shown, "away: bye") {
			t.Errorf("%s: the guest's menu shows %s", mode, shown)
		}
	}
}

// menu drives the game above through its storage. It counts frames as the game's own variable does.
type menu struct {
	game
	folder save.Folder
	frames int
}

func (m *menu) ask(what string) {
	if m.folder == "" {
		m.folder = save.Folder(m.t.TempDir())
		ecs.ResourceOf[save.Saves](m.World()).Storage = m.folder
	}
	m.frames++
	if what != "" {
		m.must(m.folder.Write("data.ask"+strconv.Itoa(m.frames), []byte("return {"+what+"}")))
	}
	m.play(1)
}

func (m *menu) shown() string {
	text, _ := m.folder.Read("data.shown")
	return string(text)
}
