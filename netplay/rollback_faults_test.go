package netplay

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// rawClient returns a connection that has been let in, and on which the test speaks.
func (f *fight) rawClient(spectate bool) Conn {
	f.run(1)
	conn := f.hub.Dial()
	h := f.server.match().hello()
	h.Player = -1
	h.Spectate = spectate
	must(f.t, conn.Send(h.encode()))
	f.run(2)
	return conn
}

// inputsOf returns a client's first message of input, with a record for each.
func inputsOf(records ...[]byte) []byte {
	w := wire.Writer{inputsMessage, 1, 0, 0, 0, 0}
	for _, record := range records {
		w.Bytes(record)
	}
	return w
}

func commandRecord(commands ...input.Command) []byte {
	w := wire.Writer{0}
	writePlayer(&w, &input.Player{Actions: make([]geom.Vec2, 2)}, &input.Player{Actions: make([]geom.Vec2, 2), Commands: commands})
	return w
}

func TestARollbackClientThatSendsRubbishFloodsOrRunsAheadIsDroppedAlone(t *testing.T) {
	saying := input.Command{Type: input.CommandName[say](), JSON: `{"Text":"x"}`}
	resting := inputsOf([]byte{0, 0})
	for name, c := range map[string]struct {
		message  []byte
		times    int
		spectate bool
		reason   string
	}{
		"rubbish":            {[]byte{inputsMessage, 1, 0, 0xff}, 1, false, "malformed"},
		"the other mode":     {restingInput(0), 1, false, "malformed"},
		"a stick too far":    {inputsOf([]byte{0, 1, 120, 120}), 1, false, "malformed"},
		"a false ack":        {[]byte{inputsMessage, 1, 0, 0xff, 0x7f, 0, 0}, 1, false, "malformed"},
		"a false piece":      {[]byte{pieceMessage}, 3, false, "malformed"},
		"many commands":      {inputsOf(commandRecord(slices.Repeat([]input.Command{saying}, 5)...)), 1, false, "malformed"},
		"a spectator's":      {resting, 1, true, "malformed"},
		"a flood":            {resting, 3000, false, "too fast"},
		"far ahead":          {inputsOf([]byte{0xff, 0x01, 0}), 1, false, "ticks ahead"},
		"step by step ahead": {inputsOf(slices.Repeat([][]byte{{0, 0}}, 500)...), 1, false, "ticks ahead"},
		"a change of seats":  {inputsOf(commandRecord(input.Command{Type: "netplay.seating", JSON: "{}"})), 1, false, "cannot send"},
		"a save's outcome":   {inputsOf(commandRecord(input.Command{Type: "save.Outcome", JSON: "{}"})), 1, false, "cannot send"},
		"no JSON":            {inputsOf(commandRecord(input.Command{Type: saying.Type, JSON: "{"})), 1, false, "not JSON"},
		"an unknown scene": {
			inputsOf(commandRecord(input.Command{Type: "scene.Request", JSON: `{"Op":"switch","Scene":"no"}`})), 1, false, "scene.Request",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFight(t, Options{}, levels(map[*ecs.World]string{}))
			conn := f.rawClient(c.spectate)
			good := f.join(JoinOptions{}).mash(1, 5)
			f.run(10)
			for range c.times {
				must(t, conn.Send(c.message))
			}
			f.run(100)
			var last []byte
			for data, _ := conn.Receive(); data != nil; data, _ = conn.Receive() {
				last = slices.Clone(data)
			}
			if f.server.Dropped != 1 || last[0] != byeMessage || !bytes.Contains(last, []byte(c.reason)) {
				t.Errorf("%d were dropped, and the last message was %q", f.server.Dropped, last)
			}
			f.mustAgree(good, 20)
		})
	}
}

func TestAClientThatKeepsAskingGetsOneSnapshotASecond(t *testing.T) {
	f := newFight(t, Options{})
	conn := f.rawClient(false)
	snapshots := 0
	for range 170 {
		must(t, conn.Send([]byte{snapshotMessage}))
		f.run(1)
		for data, _ := conn.Receive(); data != nil; data, _ = conn.Receive() {
			if data[0] == snapshotMessage {
				snapshots++
			}
		}
	}
	if snapshots != 3 {
		t.Errorf("it got %d snapshots in under three seconds", snapshots)
	}
}

// spoiler changes the last byte of each piece of a snapshot.
type spoiler struct{ Conn }

func (s spoiler) Receive() ([]byte, error) {
	data, err := s.Conn.Receive()
	if len(data) > 0 && data[0] == pieceMessage {
		data[len(data)-1]++
	}
	return data, err
}

func TestADamagedSnapshotIsRefusedAsASaveIsAndTheWorldIsKept(t *testing.T) {
	f := newFight(t, Options{})
	f.hub.Datagrams = false
	guest := newNode(t, f.game()...)
	f.clients = append(f.clients, guest)
	f.run(30)
	entities := guest.w.Len()
	guest.connector().JoinBy(func() Conn { return spoiler{f.hub.Dial()} }, JoinOptions{})
	f.run(30)
	if guest.Role != Alone || !strings.Contains(guest.Failure, "the server's world cannot be loaded") || guest.w.Len() != entities {
		t.Errorf("with %d entities of %d, the session is %+v", guest.w.Len(), entities, *guest.Session)
	}
}

func TestClientsOfAnotherModeOrSpectatorsOfAReplicatedMatchAreToldWhy(t *testing.T) {
	for want, options := range map[string]JoinOptions{`mode is "replicated"`: {}, "only a rollback match has spectators": {Spectate: true}} {
		r := newRig(t, Options{})
		if options.Spectate {
			r.join(options)
		} else {
			r.join(options, arena(Options{}))
		}
		if err := r.try(10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, and got %v", want, err)
		}
	}
}

func TestInputComesOffTheWireAsItWasQuantized(t *testing.T) {
	random := geom.NewRand(1)
	value := func(scale float32) geom.Vec2 {
		return geom.Heading(7 * random.Float32()).Scale(scale * random.Float32())
	}
	var last, read, now input.Tick
	for i := range 3000 {
		fitPlayers(&now, 1+i/100%5, 9)
		dropCommands(&now)
		p := &now.Players[i%len(now.Players)]
		switch random.Uint64() % 4 {
		case 0:
			p.Actions[i%9] = value(3)
		case 1:
			p.Pointer = value([]float32{1, 1e3, 1e7, 1e30}[i%4])
		case 2:
			p.Commands = append(p.Commands, input.Command{Type: "a", JSON: "1"})
		}
		quantize(p, 9)
		var w wire.Writer
		writeTick(&w, &last, &now, 9)
		if err := readTick(w, &read, 9); err != nil || !sameInput(&read, &now) {
			t.Fatalf("tick %d: %v came as %v: %v", i, now, read, err)
		}
	}
}

func FuzzCommandText(f *testing.F) {
	f.Add(`{"a\u001b":["x\"\\n\n<é>",1e400,"\ud800"]}`)
	f.Add("\"\u202e\xff\"")
	f.Fuzz(func(t *testing.T, text string) {
		clean, ok := cleanJSON(text)
		if ok != json.Valid([]byte(text)) {
			t.Fatalf("it is taken: %t", ok)
		}
		if again, _ := cleanJSON(clean); ok && again != clean {
			t.Fatalf("%q became %q", clean, again)
		}
		decoder := json.NewDecoder(strings.NewReader(clean))
		decoder.UseNumber()
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if s, isText := token.(string); isText && s != sanitize(s, -1) {
				t.Fatalf("%q is left", s)
			}
		}
	})
}

func FuzzRollbackServer(f *testing.F) {
	f.Add(inputsOf([]byte{0, 5, 60, 0, 2, 4}, commandRecord(input.Command{Type: input.CommandName[say](), JSON: `{"Text":"\n"}`})), false)
	f.Add(encodeDesync(3, 3, []ecs.HashPart{{Kind: "resource", Name: "tally", Sum: 1}}), false)
	f.Add([]byte{inputsMessage, 1, gapFlag, 2, 9, 4, 2, 0, 0}, true)
	f.Add([]byte{pingMessage, 20}, false)
	f.Fuzz(func(t *testing.T, data []byte, asDatagram bool) {
		r := newFight(t, Options{})
		good := r.join(JoinOptions{})
		conn := r.rawClient(false)
		for range 2 {
			if asDatagram {
				conn.(DatagramConn).SendDatagram(data)
			} else {
				_ = conn.Send(data)
			}
			r.run(4)
		}
		if !good.Connected || good.Desyncs > 0 {
			t.Fatal("another client suffered")
		}
	})
}

func FuzzRollbackClient(f *testing.F) {
	var heard [][]byte
	r := newFight(f, Options{})
	r.hub.Datagrams = false
	r.through = func(conn Conn) Conn { return tape{conn, &heard} }
	r.join(JoinOptions{}).mash(1, 1)
	r.run(12)
	const start = 4 // the seed, the welcome, and a snapshot in two messages
	f.Add(heard[start], heard[start+1])
	f.Add(heard[start-2], heard[start-1])
	f.Add(heard[start], encodeDesync(3, 3, nil))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var hub Loopback
		var before, after runtime.MemStats
		c := newNode(t, arena(Options{}), Join(hub.Dial, JoinOptions{Log: slog.New(slog.DiscardHandler)}))
		err := c.Step(1)
		server := hub.Accept()
		runtime.ReadMemStats(&before)
		for _, message := range append(heard[:start:start], first, second) {
			_ = server.Send(message)
			if err == nil {
				err = c.Step(2)
			}
		}
		runtime.ReadMemStats(&after)
		if err != nil && strings.Contains(err.Error(), "panicked") || after.TotalAlloc-before.TotalAlloc > 64<<20 {
			t.Fatalf("%v, after %d bytes", err, after.TotalAlloc-before.TotalAlloc)
		}
	})
}
