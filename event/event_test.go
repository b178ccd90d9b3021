package event_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
)

func TestAListenerMayUnsubscribeOrEmitWhileBeingCalled(t *testing.T) {
	var bus event.Bus
	var log []string
	note := func(name string) func(int) { return func(n int) { log = append(log, fmt.Sprint(name, n)) } }
	var stopA, stopD func()
	stopA = event.Subscribe(&bus, func(n int) { note("a")(n); stopA(); stopA() })
	event.Subscribe(&bus, func(n int) {
		if note("b")(n); n == 1 {
			stopD()
			event.Subscribe(&bus, note("e"))
			event.Publish(&bus, 2)
		}
	})
	event.Subscribe(&bus, note("c"))
	stopD = event.Subscribe(&bus, note("d"))
	event.Publish(&bus, "another type")
	event.Publish(&bus, 1)
	if got, want := strings.Join(log, " "), "a1 b1 b2 c2 e2 c1"; got != want {
		t.Errorf("calls %q, want %q", got, want)
	}
	var quiet event.Bus
	event.Subscribe(&quiet, func(int) {})
	if n := testing.AllocsPerRun(10, func() { event.Publish(&quiet, 1000) }); n != 0 {
		t.Errorf("Publish allocates %v times", n)
	}
}

func TestEachReaderSeesEachEventOnce(t *testing.T) {
	var q event.Queue[int]
	r := geom.NewRand(1)
	readers := []*event.Reader[int]{q.NewReader(), q.NewReader(), q.NewReader()}
	next, sent := make([]int, len(readers)), 0
	for range 20000 {
		switch i := r.IntN(10); {
		case i < len(readers) && r.IntN(1+i*10) == 0:
			for _, got := range readers[i].Read() {
				if got != next[i] {
					t.Fatalf("reader %d got %d, want %d", i, got, next[i])
				}
				next[i]++
			}
			if next[i] != sent {
				t.Fatalf("reader %d stopped at %d of %d", i, next[i], sent)
			}
		case i == 9:
			q.Trim()
		default:
			q.Send(sent)
			sent++
		}
	}
}

func TestALargeBatchIsKeptButAnIdleReaderHoldsOnlyTheBacklog(t *testing.T) {
	var q event.Queue[int]
	idle, closed := q.NewReader(), q.NewReader()
	closed.Close()
	for i := range 3 * event.Backlog {
		q.Send(i)
	}
	q.Trim()
	if q.Trim(); idle.Len() != 3*event.Backlog {
		t.Errorf("%d events of one batch are left", idle.Len())
	}
	q.Send(-1)
	if q.Trim(); idle.Len() != event.Backlog+1 || idle.Missed() != 2*event.Backlog || idle.Read()[0] != 2*event.Backlog || closed.Len() != 0 {
		t.Errorf("the idle reader missed %d", idle.Missed())
	}
}

func ExampleSubscribe() {
	type Scored struct{ Points int }
	var bus event.Bus
	unsubscribe := event.Subscribe(&bus, func(s Scored) { fmt.Println("scored", s.Points) })
	event.Publish(&bus, Scored{10})
	unsubscribe()
	event.Publish(&bus, Scored{20})
	// Output: scored 10
}

func ExampleQueue() {
	var q event.Queue[string]
	hud, log := q.NewReader(), q.NewReader()
	q.Send("hit")
	fmt.Println(hud.Read())
	q.Trim()
	q.Send("miss")
	fmt.Println(hud.Read(), log.Read())
	// Output:
	// [hit]
	// [miss] [hit miss]
}

func TestABurstAllocatesInProportionAndOutlastsGivingBackMemory(t *testing.T) {
	const burst = 1 << 20
	var q event.Queue[int64]
	r := q.NewReader()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range int64(burst) {
		q.Send(i)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 3*8*burst {
		t.Errorf("%d bytes were allocated for %d", allocated, 8*burst)
	}
	r.Read()
	for i := range int64(2000) {
		q.Send(i)
		q.Trim()
		if got := r.Read(); len(got) != 1 || got[0] != i {
			t.Fatalf("read %v, want %d", got, i)
		}
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	if after.HeapAlloc > before.HeapAlloc+burst {
		t.Errorf("%d bytes are still held", after.HeapAlloc)
	}
	runtime.KeepAlive(r)
}
