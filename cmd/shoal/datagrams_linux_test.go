package main

import (
	"path/filepath"
	"syscall"
	"testing"
)

// gallery has a client shoot at what it sees, once it has datagrams, and quit after ten shots.
const gallery = `
shoal.net.enable { game = "gallery", players = 2, max_lag = 1 }
shoal.on("start", function()
  shoal.spawn { tag = "duck", Position = { 0, 0 }, Velocity = { 200, 0 }, Collider = { radius = 8 } }:replicate()
end)
shoal.system("aim", { phase = "frame" }, function()
  local duck, state = shoal.find("duck"), shoal.net.state
  if duck and shoal.net.has_datagrams() and shoal.tick() % 6 == 0 then shoal.send("shoot", { x = duck.Position.x }) end
  if not shoal.net.is_server() and (state.shots or 0) >= 10 then shoal.quit() end
end)
shoal.command("shoot", function(at, player)
  local state = shoal.net.state
  state.shots = (state.shots or 0) + 1
  state.hits = (state.hits or 0) + #shoal.space.at(at.x, 0, { viewer = player })
end)`

func TestRoomsShareAPortForDatagramsAndTheirRecordingsReplay(t *testing.T) {
	t.Parallel()
	s := startRooms(t, gallery, "--rooms 2 --record tapes")
	var players []*process
	for _, room := range []string{"red", "blue"} {
		p := s.player("--join " + s.rooms + " --lag 150ms --loss 5% --room " + room + matchTicks)
		must(t, p.Start())
		players = append(players, p)
	}
	for _, p := range players {
		if result := p.networkResult(); !result.Datagrams {
			t.Errorf("a player ended with %+v", result)
		}
	}
	s.player("--join "+s.rooms+" --udp ws://there").wantFailure(2, "no setting for UDP")

	must(t, s.Process.Signal(syscall.SIGTERM))
	must(t, s.Wait())
	tapes, _ := filepath.Glob(filepath.Join(s.Dir, "tapes", "*"))
	if len(tapes) != 2 {
		t.Fatalf("the rooms have recorded %q", tapes)
	}
	for _, tape := range tapes {
		newProcess(t, "replay "+tape+" "+s.game+" --headless --json").report()
	}
}
