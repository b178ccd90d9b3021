package netplay

import (
	"bytes"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/scene"
)

func TestJoiningAWorldOf50000ArrivesInBoundedPiecesAndStallsNobody(t *testing.T) {
	r := newRig(t, Options{Budget: 16 << 10})
	ecs.BundleOf[thing](r.server.w).SpawnN(50_000, thing{})
	early := r.join(JoinOptions{})
	r.run(150)
	r.mustAgree()
	late, pieces := r.join(JoinOptions{}), 0
	for points := 1; late.w.Len() < r.server.w.Len() && points < 200; points++ {
		ecs.ResourceOf[score](r.server.w).Points = points
		before := late.Received
		r.run(3)
		if pieces++; late.Received-before > 16<<10+64 || ecs.ReadResource[score](early.w).Points != points {
			t.Fatalf("piece %d has %d bytes, and the other client is at %v", pieces, late.Received-before, *ecs.ReadResource[score](early.w))
		}
	}
	if r.mustAgree(); pieces < 20 {
		t.Errorf("it came in %d pieces", pieces)
	}
}

func TestAnEntityThatLivesBetweenSendsOrWhileAwayLeavesNoGhost(t *testing.T) {
	r := newRig(t, Options{})
	c, old := r.join(JoinOptions{}), r.spawn(0, 0)
	heard := collect[news](c)
	r.run(12)
	brief := r.spawn(1, 1)
	ecs.SenderOf[news](r.server.w).Send(news{About: brief, To: -1})
	r.run(1)
	r.server.w.Despawn(brief)
	r.spawn(2, 2) // in the same slot
	r.run(6)
	if r.mustAgree(); len(*heard) != 1 || (*heard)[0].About != (ecs.Entity{}) {
		t.Fatalf("heard %v", *heard)
	}
	c.conn.Close()
	r.run(5)
	brief = r.spawn(3, 3)
	r.run(5)
	r.server.w.Despawn(old)
	r.server.w.Despawn(brief)
	r.run(60)
	r.mustAgree()
}

func TestDeclarationsInAnotherOrderWork(t *testing.T) {
	r := &rig{t: t}
	r.server = newNode(t, yard(Options{}), input.Axis("a", "IJKL"), input.Button("b", "B"), Serve(&r.hub, ServeOptions{Dedicated: true}))
	c := r.join(JoinOptions{}, Plugin(Options{}), input.Button("b", "B"), input.Axis("a", "IJKL"),
		Command[poke](), Component[purse](OwnerOnly()), Component[cargo](), Resource[score](), yard(Options{}))
	ecs.StoreOf[cargo](r.server.w).Set(r.spawn(1, 2), cargo{Label: "tea"})
	ecs.ResourceOf[input.Devices](c.w).SetButton(input.KeyB, true)
	r.run(20)
	if r.mustAgree(); !input.ActionOf(r.server.w, "b").Down() || input.ActionOf(r.server.w, "a").Down() {
		t.Error("the actions were mixed up")
	}
}

func TestTheHandshakeSaysWhatDiffers(t *testing.T) {
	for want, plugins := range map[string][]app.Plugin{
		`the server runs "", and the client "v2"`:     {yard(Options{Game: "v2"})},
		"the client lacks component cargo":            {Plugin(Options{})},
		"the server lacks action jump":                {yard(Options{}), input.Button("jump", "Space")},
		"component purse has other fields or options": {yard(Options{}), Component[purse]()},
	} {
		r := newRig(t, Options{})
		r.join(JoinOptions{}, plugins...)
		if err := r.try(5); err == nil || !strings.Contains(err.Error(), want) || r.server.Refused != 1 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	r := newRig(t, Options{})
	conn := r.hub.Dial()
	_ = conn.Send(hello{Protocol: 99}.encode())
	if r.run(1); !strings.Contains(lastWords(conn), "speaks protocol 2, and the client 99") {
		t.Error("another protocol was not explained")
	}
}

func TestATokenIsNeededIfThereIsOne(t *testing.T) {
	for token, want := range map[string]bool{"": false, "sesam": false, "sesame": true} {
		r := &rig{t: t}
		r.server = newNode(t, yard(Options{}), Serve(&r.hub, ServeOptions{Token: "sesame"}))
		c := r.join(JoinOptions{Token: token})
		if err := r.try(5); c.Connected != want || !want && !strings.Contains(err.Error(), "token is wrong") {
			t.Errorf("token %q: %v", token, err)
		}
	}
}

func TestATickCounterNearItsLimitAndAnIdleHourChangeNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	c := r.join(JoinOptions{Link: Link{Lag: 50 * time.Millisecond}})
	ecs.ResourceOf[app.Clock](r.server.w).Tick, ecs.ResourceOf[app.Clock](c.w).Tick = math.MaxUint64-100, math.MaxUint32-100
	r.run(60)
	delay := c.Delay
	for range 60 * 60 * 60 {
		r.ticks++
		if r.server.Step(1) != nil || c.Step(1) != nil {
			t.Fatal("a tick failed")
		}
	}
	c.hold(input.KeyLeft)
	r.run(30)
	c.hold()
	r.run(60)
	if r.mustAgree(); c.Corrections != 0 || c.Delay != delay || r.server.Dropped != 0 || c.heroOf(0).Position.X > -50 {
		t.Errorf("%+v, from a delay of %v", *c.Session, delay)
	}
}

// stranger is a connection that has been let in, for a test to speak on.
func (r *rig) stranger() Conn {
	r.run(1)
	conn, h := r.hub.Dial(), r.server.match().hello()
	h.Player = -1
	_ = conn.Send(h.encode())
	r.run(3)
	return conn
}

// inputBatch returns a message that acknowledges nothing, with one record.
func inputBatch(number int, record ...byte) []byte {
	w := wire.Writer{inputMessage, 0, 0}
	w.Len(number)
	w.Bytes(record)
	return w
}

func restingInput(number int) []byte { return inputBatch(number, 0, 0, 0) }

// lastWords returns the reason in the bye that ended a connection, if any did.
func lastWords(conn Conn) (reason string) {
	for data, _ := conn.Receive(); data != nil; data, _ = conn.Receive() {
		if data[0] == byeMessage {
			reason = string(data[2:])
		}
	}
	return reason
}

func TestAClientThatStopsReadingIsDroppedAndCostsLittle(t *testing.T) {
	r := newRig(t, Options{})
	for i := range 200 {
		ecs.StoreOf[motion.Velocity](r.server.w).Set(r.spawn(float32(i), 0), motion.Velocity{X: 50})
	}
	good, deaf := r.join(JoinOptions{}), r.stranger()
	var held int
	for i := range 620 {
		_ = deaf.Send(restingInput(i))
		r.run(1)
		held = max(held, deaf.(pipe).in.held())
	}
	if reason := lastWords(deaf); !strings.Contains(reason, "stopped reading") || held > initialWindow*2000 || !good.Connected || r.server.Clients != 1 {
		t.Errorf("%q, with %d bytes held and %d clients left", reason, held, r.server.Clients)
	}
}

func TestABadMessageDropsThatClientAlone(t *testing.T) {
	command := func(index byte, text string) []byte {
		return inputBatch(0, appendText([]byte{0, 0, 1, index}, text)...)
	}
	nan := appendFloat(appendFloat([]byte{0, 1}, float32(math.NaN())), 0)
	for name, c := range map[string]struct {
		message []byte
		times   int
		want    string
	}{
		"empty":              {nil, 1, "malformed"},
		"state":              {[]byte{updateMessage, 0, 1, 0, 0}, 1, "malformed"},
		"trailing":           {inputBatch(0, 0, 0, 0, 0), 1, "malformed"},
		"false ack":          {[]byte{inputMessage, 100, 0, 0}, 1, "malformed"},
		"not a number":       {inputBatch(0, append(nan, 0)...), 1, "malformed"},
		"undeclared command": {command(1, "{}"), 1, "malformed"},
		"bad command":        {command(0, `{"Text":1}`), 1, "malformed"},
		"oversized":          {bytes.Repeat([]byte{inputMessage}, maxClientBytes+1), 1, "over the limit"},
		"flood":              {restingInput(0), burstMessages + 1, "too fast"},
		"flood in one batch": {append(restingInput(0), bytes.Repeat([]byte{3, 0, 0, 0}, burstMessages)...), 1, "too fast"},
		"false piece":        {[]byte{inputMessage, 0, 100, 0}, 1, "malformed"},
		"silence":            {nil, 0, "silent"},
	} {
		r := newRig(t, Options{})
		good, bad := r.join(JoinOptions{}), r.stranger()
		for range c.times {
			_ = bad.Send(c.message)
		}
		r.run(610)
		if reason := lastWords(bad); !strings.Contains(reason, c.want) || !good.Connected || r.server.Dropped != 1 {
			t.Errorf("%s: %q, and %d dropped", name, reason, r.server.Dropped)
		}
		r.mustAgree()
	}
}

func TestAnActionIsNoLongerThanOne(t *testing.T) {
	r := newRig(t, Options{})
	conn := r.stranger()
	for i := range jitterBufferTarget {
		_ = conn.Send(inputBatch(i, append(appendFloat(appendFloat([]byte{0, 1}, -3e38), 0), 0)...))
	}
	if r.run(2); input.ActionOf(r.server.w, "move").Axis() != (geom.Vec2{X: -1}) {
		t.Errorf("moved by %v", input.ActionOf(r.server.w, "move").Axis())
	}
}

func TestAHelloMustComeInTimeAndFewMayWait(t *testing.T) {
	r := newRig(t, Options{})
	var conns []Conn
	for range maxWaiting + 1 {
		conns = append(conns, r.hub.Dial())
	}
	r.run(305)
	if first, last := lastWords(conns[0]), lastWords(conns[maxWaiting]); !strings.Contains(last, "no hello within 5s") || !strings.Contains(first, "too many") {
		t.Errorf("%q and %q", first, last)
	}
}

func TestAClientQuitsWithTheLastStateOrGivesUp(t *testing.T) {
	r := newRig(t, Options{Budget: 100})
	c := r.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond}})
	c.hold(input.KeyLeft)
	r.run(50)
	c.asleep = true // until the server waits for it
	r.run(200)
	ecs.BundleOf[thing](r.server.w).SpawnN(50, thing{})
	r.server.Close()
	r.server.asleep, c.asleep = true, false
	r.run(30)
	if r.mustAgree(); !c.Done() || !c.Stopped {
		t.Error("the client goes on")
	}
	r.join(JoinOptions{})
	if err := r.try(400); err == nil || !strings.Contains(err.Error(), "cannot reach the server") {
		t.Error(err)
	}
}

// tape is a connection that keeps what comes in.
type tape struct {
	Conn
	heard *[][]byte
}

func (t tape) Receive() ([]byte, error) {
	data, err := t.Conn.Receive()
	if data != nil {
		*t.heard = append(*t.heard, bytes.Clone(data))
	}
	return data, err
}

func FuzzServer(f *testing.F) {
	f.Add(restingInput(0), true)
	f.Add(append(restingInput(0), 3, 0x7f, 0, 0, 3, 0x7e, 0, 0), true)
	f.Add([]byte{channelMessage, '{', '}'}, true)
	f.Add(inputBatch(0, appendText([]byte{0, 1, 0, 0, 128, 63, 0, 0, 0, 0, 1, 0}, `{"Target":"1v1","Text":"x"}`)...), true)
	f.Add([]byte{pauseMessage}, true)
	f.Add(hello{Protocol: protocolVersion, TickRate: 60, Schema: map[string]string{"a": "b"}}.encode(), false)
	f.Fuzz(func(t *testing.T, data []byte, greeted bool) {
		r := newRig(t, Options{})
		good, conn := r.join(JoinOptions{}), r.hub.Dial()
		if greeted {
			conn = r.stranger()
		}
		for range jitterBufferTarget {
			_ = conn.Send(data)
		}
		if r.run(6); !good.Connected {
			t.Fatal("another client suffered")
		}
	})
}

func FuzzClient(f *testing.F) {
	var heard [][]byte
	more := func(a *app.App) error {
		return a.Use(Resource[PerPlayer[hand]](OwnerOnly()), levels(map[*ecs.World]string{}))
	}
	r := newRig(f, Options{}, more)
	r.through = func(conn Conn) Conn { return tape{conn, &heard} }
	e, child := r.spawn(3, 4), r.spawn(5, 6)
	ecs.StoreOf[cargo](r.server.w).Set(e, cargo{Label: "tea", Target: e, Stops: []stop{{e, 1}}})
	ecs.StoreOf[motion.Velocity](r.server.w).Set(e, motion.Velocity{X: 60})
	ecs.TreeOf(r.server.w).Attach(child, e)
	ecs.LabelsOf(r.server.w).Tag(child, "it")
	r.join(JoinOptions{})
	r.run(4)
	ecs.SenderOf[news](r.server.w).Send(news{About: e, To: -1})
	ecs.LabelsOf(r.server.w).Join(e, "goods")
	handOf(r.server, 0).Cards, get[cargo](r.server, e).Label = []string{"ace"}, "team"
	r.server.w.Despawn(child)
	must(f, scene.DirectorOf(r.server.w).Add("hud"))
	r.run(4)
	f.Add(heard[1], heard[2])
	f.Add(heard[1], []byte{pauseMessage})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var hub Loopback
		var before, after runtime.MemStats
		c := newNode(t, yard(Options{}), more, Join(hub.Dial, JoinOptions{}))
		err := c.Step(1)
		server := hub.Accept()
		runtime.ReadMemStats(&before)
		for _, message := range [][]byte{heard[0], first, second} {
			if _ = server.Send(message); err == nil {
				err = c.Step(4)
			}
		}
		runtime.ReadMemStats(&after)
		if err != nil && strings.Contains(err.Error(), "panicked") || after.TotalAlloc-before.TotalAlloc > 64<<20 {
			t.Fatalf("%v, after %d bytes", err, after.TotalAlloc-before.TotalAlloc)
		}
	})
}

func appendText(w wire.Writer, text string) []byte {
	w.Text(text)
	return w
}

func appendFloat(w wire.Writer, f float32) []byte {
	w.Float32(f)
	return w
}
