package bots

import (
	"errors"
	"testing"
	"time"

	"github.com/shoal/shoal/online"
)

// Each letter is a tick of the bot: m if a message has come, p if the server is paused, and a
// space if the bot itself is held up and does not look.
func TestATickIsLateWhileTheServersMessageIsOverdue(t *testing.T) {
	for ticks, want := range map[string]uint64{
		"m..m..m..m":    0,
		"m...m....m":    0,
		"m.......m":     3,
		"m          m.": 0,
		"m.pppppppp..m": 0,
	} {
		w := watch{step: 10 * time.Millisecond, admitted: true}
		traffic := online.Traffic{Interval: 3}
		var sum tally
		for i, tick := range ticks {
			traffic.Paused = tick == 'p'
			if tick == 'm' {
				traffic.Received += 10
			}
			if tick != ' ' {
				sum.add(w.observe(traffic, time.Time{}.Add(time.Duration(i)*w.step)))
			}
		}
		if sum.late != want || sum.received != traffic.Received {
			t.Errorf("%q: %d ticks are late, want %d; and %d bytes came", ticks, sum.late, want, sum.received)
		}
	}
}

func TestAReportAddsUpItsBots(t *testing.T) {
	var all []*bot
	for i := range 200 {
		b := &bot{tally: tally{matches: 2}}
		b.add(sample{roundTrip: time.Duration(i+1) * time.Millisecond, sent: 3})
		b.add(sample{late: true})
		all = append(all, b)
	}
	for _, cause := range []string{"full", "lost", "lost"} {
		all = append(all, &bot{failure: errors.New(cause)})
	}
	r := newReport(all, time.Second)
	trips := r.RoundTripMS
	if r.Joined != 200 || r.Ticks != 400 || r.LateTicks != 200 || r.Sent != 600 || trips.P50 != 100 || trips.P99 != 198 || trips.Max != 200 {
		t.Errorf("the report is %+v", r)
	}
	if got := r.Err().Error(); got != "3 of 203 bots failed; for 2, lost" {
		t.Error(got)
	}
}
