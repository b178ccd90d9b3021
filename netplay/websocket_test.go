package netplay

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
)

func newSocketRig(t *testing.T, ws *WebSocket) (*rig, string) {
	web := httptest.NewServer(ws)
	t.Cleanup(web.Close)
	return &rig{t: t, server: newNode(t, yard(Options{}), Serve(ws, ServeOptions{Dedicated: true}))}, "ws" + strings.TrimPrefix(web.URL, "http")
}

// until runs ticks, slowly enough for real sockets, until something holds.
func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if r.run(1); time.Since(start) > 20*time.Second {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestOverWebSocketAnOversizedMessageDropsOneAndAStopTellsTheRest(t *testing.T) {
	r, address := newSocketRig(t, new(WebSocket))
	var last Conn
	for i := range 2 {
		r.clients = append(r.clients, newNode(t, yard(Options{}), Join(func() Conn { last = Dial(address); return last }, JoinOptions{})))
		r.until("a join", func() bool { return r.clients[i].Connected })
	}
	ecs.StoreOf[motion.Velocity](r.server.w).Set(r.spawn(0, 0), motion.Velocity{X: 33})
	_ = last.Send(make([]byte, maxClientBytes+1))
	r.until("a drop", func() bool { return r.server.Dropped == 1 && !r.clients[1].Connected })
	if !r.clients[0].Connected {
		t.Fatal("the other client was dropped")
	}
	r.until("its return", func() bool { return r.clients[1].Connected })
	r.server.Close()
	r.server.asleep = true
	r.until("the end", func() bool { return r.clients[0].Done() && r.clients[1].Done() })
	r.mustAgree()
}

func TestOnlyPagesOfAllowedOriginsConnect(t *testing.T) {
	_, address := newSocketRig(t, &WebSocket{Origins: []string{"*.games.test"}})
	for origin, want := range map[string]bool{
		"": true, "http://localhost:8080": true, "https://a.games.test": true,
		"https://games.test.other.test": false, "null": false, "http://127.0.0.1.other.test": false,
	} {
		conn, response, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // the library closes it
		if err == nil {
			_ = conn.CloseNow()
		}
		if (err == nil) != want || !want && response.StatusCode != http.StatusForbidden {
			t.Errorf("origin %q: %v", origin, err)
		}
	}
}

func TestASocketThatIsNotReadHoldsABoundedQueue(t *testing.T) {
	ws := new(WebSocket)
	_, address := newSocketRig(t, ws)
	deaf, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		t.Fatal(err)
	}
	defer deaf.CloseNow() //nolint:errcheck // the test is over
	conn := ws.Accept()
	for ; conn == nil; conn = ws.Accept() {
		time.Sleep(time.Millisecond)
	}
	defer conn.Close()
	for sent := 0; conn.Send(make([]byte, 64<<10)) == nil; sent += 64 << 10 {
		if sent > 64<<20 {
			t.Fatal("the queue has no end")
		}
	}
}

func TestALinkKeepsOrderAndRepeatsWithItsSeed(t *testing.T) {
	delays := func(seed uint64) (all [250]time.Duration) {
		var hub Loopback
		var now time.Duration
		near := Link{Lag: 100, Jitter: 20, Stall: 300, StallEvery: 500, Seed: seed, Now: func() time.Duration { return now }}.wrap(hub.Dial())
		far := hub.Accept()
		for next := 0; next < len(all); now++ {
			if _, _ = near.Receive(); now%10 == 0 {
				_ = near.Send([]byte{byte(now / 10)})
			}
			if data, _ := far.Receive(); data != nil {
				if all[next] = now - time.Duration(next*10); int(data[0]) != next || all[next] < 50 || all[next] > 400 {
					t.Fatalf("message %d came as number %d, after %d", data[0], next, all[next])
				}
				next++
			}
		}
		return all
	}
	first, stalls := delays(1), 0
	for _, delay := range first {
		if delay >= 350 {
			stalls++
		}
	}
	if first != delays(1) || first == delays(2) || stalls == 0 {
		t.Errorf("%d stalls in %v", stalls, first)
	}
}

// The library would wait five seconds for the other end to answer.
func TestAStopDoesNotWaitForASocketThatIsNotRead(t *testing.T) {
	t.Parallel()
	ws := new(WebSocket)
	_, address := newSocketRig(t, ws)
	deaf, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // the library closes it
	must(t, err)
	defer deaf.CloseNow() //nolint:errcheck // the test is over
	conn := ws.Accept()
	for ; conn == nil; conn = ws.Accept() {
		time.Sleep(time.Millisecond)
	}
	start := time.Now()
	conn.Close()
	if ws.Close(); time.Since(start) >= 5*time.Second {
		t.Errorf("it took %v", time.Since(start))
	}
}
