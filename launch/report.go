package launch

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/bits"
	"runtime"
	"time"

	"github.com/shoal/shoal/online"
)

// report is what --json prints.
type report struct {
	Ticks         uint64      `json:"ticks"`
	Entities      int         `json:"entities"`
	Hash          string      `json:"hash"`
	TickMS        percentiles `json:"tick_ms"`
	AllocsPerTick float64     `json:"allocs_per_tick"`
	Seed          uint64      `json:"seed"`
	Workers       int         `json:"workers"`

	Network *online.Report `json:"network,omitempty"`
}

func (r *run) report() report {
	w := r.app.World()
	out := report{
		Ticks: r.meter.times.count, Entities: w.Len(), Hash: fmt.Sprintf("%016x", w.Hash()),
		TickMS: r.meter.times.percentiles(), AllocsPerTick: r.meter.allocsPerTick,
		Seed: r.seed, Workers: w.Jobs().Workers(),
	}
	if r.networked() || r.isConnected() {
		out.Network = new(r.match.Report())
	}
	return out
}

func (r report) String() string {
	return fmt.Sprintf("%d ticks, %d entities, hash %s; a tick: %v", r.Ticks, r.Entities, r.Hash, r.TickMS)
}

func (r report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }

// meter times ticks, and counts the allocations of the whole process over the
// later part of a run, once buffers have grown. It cannot know when the run will
// end, so it takes a reading whenever the number of ticks has doubled, and counts
// from the last but one.
type meter struct {
	times         histogram
	older, newer  reading
	stats         runtime.MemStats
	allocsPerTick float64
}

type reading struct{ ticks, allocs uint64 }

func (m *meter) read() reading {
	runtime.ReadMemStats(&m.stats)
	return reading{m.times.count, m.stats.Mallocs}
}

func (m *meter) start() { m.newer = m.read() }

func (m *meter) tick(took time.Duration) {
	m.times.add(took)
	if bits.OnesCount64(m.times.count) == 1 { // a power of two
		m.older = m.newer
		m.newer = m.read()
	}
}

func (m *meter) stop() {
	if last := m.read(); last.ticks > m.older.ticks {
		allocs := float64(last.allocs - m.older.allocs)
		ticks := float64(last.ticks - m.older.ticks)
		m.allocsPerTick = math.Round(100*allocs/ticks) / 100
	}
}

// histogram counts times in buckets 1% wide, so that it does not grow. Bucket i
// holds the times nearest to 1.01^i ns, so 3,000 of them reach past two hours.
type histogram struct {
	buckets [3000]uint64
	count   uint64
}

const bucketRatio = 1.01

func (h *histogram) add(d time.Duration) {
	bucket := math.Round(math.Log(float64(max(d, 1))) / math.Log(bucketRatio))
	h.buckets[min(int(bucket), len(h.buckets)-1)]++
	h.count++
}

// percentiles are in milliseconds.
type percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

func (p percentiles) String() string { return fmt.Sprintf("p50 %.3f ms, p99 %.3f ms", p.P50, p.P99) }

func (h *histogram) percentiles() percentiles { return percentiles{h.quantile(0.5), h.quantile(0.99)} }

func (h *histogram) quantile(fraction float64) (ms float64) {
	var seen uint64
	for bucket, n := range h.buckets {
		seen += n
		if n > 0 && float64(seen) >= fraction*float64(h.count) {
			return math.Round(math.Pow(bucketRatio, float64(bucket))) / 1e6
		}
	}
	return 0
}
