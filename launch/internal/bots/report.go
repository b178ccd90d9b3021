package bots

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/online"
)

// lateSlack is how many ticks a server's message may be overdue. The server has one to run its
// tick in, and the bot looks only once in a tick.
const lateSlack = 1.5

// watch follows one connection from tick to tick.
type watch struct {
	step     time.Duration
	admitted bool
	last     online.Traffic
	heardAt  time.Time
}

// sample is one tick of one bot.
type sample struct {
	late, behind   bool
	roundTrip      time.Duration // zero if it is unknown
	sent, received uint64
}

// observe takes in the traffic after a tick that began at some time. A bot that is itself held
// up finds the server's messages waiting, and so does not blame it.
func (w *watch) observe(t online.Traffic, began time.Time) sample {
	s := sample{roundTrip: t.RoundTrip, sent: t.Sent - w.last.Sent, received: t.Received - w.last.Received}
	w.last = t
	if s.received > 0 || t.Paused || !w.admitted {
		w.heardAt = began
	}
	s.late = float64(began.Sub(w.heardAt)) > (float64(t.Interval)+lateSlack)*float64(w.step)
	return s
}

// tally adds up a bot's samples.
type tally struct {
	matches             int
	ticks, late, behind uint64
	sent, received      uint64
	roundTrips          map[time.Duration]uint64 // ticks, by the round trip in whole milliseconds
}

func (t *tally) add(s sample) {
	t.ticks++
	t.sent += s.sent
	t.received += s.received
	if s.late {
		t.late++
	}
	if s.behind {
		t.behind++
	}
	if t.roundTrips == nil {
		t.roundTrips = map[time.Duration]uint64{}
	}
	if s.roundTrip > 0 {
		t.roundTrips[s.roundTrip.Round(time.Millisecond)]++
	}
}

// Report is what a run has measured. All but the players and the failures is of the measured time.
type Report struct {
	// Players is the number of bots, and Joined of those that got into a match.
	Players int     `json:"players"`
	Joined  int     `json:"joined"`
	Seconds float64 `json:"seconds"`
	// Ticks counts those of all bots. In a late one, the server's next message was overdue. In
	// one that is behind, the bot itself could not keep up.
	Ticks       uint64 `json:"ticks"`
	LateTicks   uint64 `json:"late_ticks"`
	BehindTicks uint64 `json:"behind_ticks"`
	RoundTripMS struct {
		P50 int64 `json:"p50"`
		P99 int64 `json:"p99"`
		Max int64 `json:"max"`
	} `json:"round_trip_ms"`
	// Sent and Received count the bytes of all bots, without the transport's own.
	Sent     uint64 `json:"bytes_sent"`
	Received uint64 `json:"bytes_received"`
	// Failed counts the bots that were refused or lost, and Failures does so for each cause.
	Failed   int            `json:"failed"`
	Failures map[string]int `json:"failures,omitempty"`
}

func newReport(bots []*bot, took time.Duration) Report {
	r := Report{Players: len(bots), Seconds: took.Round(time.Millisecond).Seconds(), Failures: map[string]int{}}
	roundTrips := map[time.Duration]uint64{}
	for _, b := range bots {
		r.Joined += min(b.matches, 1)
		r.Ticks += b.ticks
		r.LateTicks += b.late
		r.BehindTicks += b.behind
		r.Sent += b.sent
		r.Received += b.received
		for roundTrip, ticks := range b.roundTrips {
			roundTrips[roundTrip] += ticks
		}
		if b.failure != nil {
			r.Failed++
			r.Failures[b.failure.Error()]++
		}
	}
	r.RoundTripMS.P50 = quantile(roundTrips, 0.5).Milliseconds()
	r.RoundTripMS.P99 = quantile(roundTrips, 0.99).Milliseconds()
	r.RoundTripMS.Max = quantile(roundTrips, 1).Milliseconds()
	return r
}

// quantile returns the least value that a share of those counted do not exceed.
func quantile(counts map[time.Duration]uint64, share float64) time.Duration {
	var total, seen uint64
	for _, n := range counts {
		total += n
	}
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		seen += counts[value]
		if float64(seen) >= math.Ceil(share*float64(total)) {
			return value
		}
	}
	return 0
}

// Err returns nil if no bot has failed, and otherwise names the commonest cause.
func (r Report) Err() error {
	if r.Failed == 0 {
		return nil
	}
	causes := slices.Sorted(maps.Keys(r.Failures))
	cause := slices.MaxFunc(causes, func(a, b string) int { return r.Failures[a] - r.Failures[b] })
	return fmt.Errorf("%d of %d bots failed; for %d, %s", r.Failed, r.Players, r.Failures[cause], cause)
}

// String is the report for people, in several lines.
func (r Report) String() string {
	var text strings.Builder
	percent := func(n uint64) float64 { return 100 * float64(n) / float64(max(r.Ticks, 1)) }
	perPlayer := func(bytes uint64) float64 { return float64(bytes) / max(r.Seconds*float64(r.Joined), 1e-3) }
	fmt.Fprintf(&text, "players      %d of %d joined, and were measured for %.1f s\n", r.Joined, r.Players, r.Seconds)
	fmt.Fprintf(&text, "late ticks   %d of %d (%.2f%%)\n", r.LateTicks, r.Ticks, percent(r.LateTicks))
	fmt.Fprintf(&text, "round trip   p50 %d ms, p99 %d ms, max %d ms\n", r.RoundTripMS.P50, r.RoundTripMS.P99, r.RoundTripMS.Max)
	fmt.Fprintf(&text, "bytes        %.0f sent and %.0f received, for each player in a second\n", perPlayer(r.Sent), perPlayer(r.Received))
	if percent(r.BehindTicks) > 1 {
		fmt.Fprintf(&text, "The bots themselves were behind in %.0f%% of their ticks, which adds to these figures: run fewer here.\n", percent(r.BehindTicks))
	}
	return text.String()
}
