package server

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/stopwatch"
)

// stuckAfter is how long a server may go without a tick, and still be healthy.
const stuckAfter = 5 * time.Second

// Stats are what a match tells the metrics. All but Clients count from its start.
type Stats struct {
	// Clients is how many are connected.
	Clients int
	// Sent and Received count bytes.
	Sent, Received uint64
	// Refused counts the connections that were not let in, and Dropped those that were
	// ended for a fault.
	Refused, Dropped uint64
}

// monitor holds a copy of what the last tick left, for the goroutines that answer
// requests. They never touch the world.
type monitor struct {
	mu       sync.Mutex
	lastTick time.Time
	stats    Stats
	entities int

	close func() // ends the updates
}

// newRegistry returns one that has the metrics of Go and of the process.
func newRegistry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}

func newTickTimes(registry *prometheus.Registry) prometheus.Histogram {
	return promauto.With(registry).NewHistogram(prometheus.HistogramOpts{
		Name: "shoal_tick_seconds", Help: "The time of a tick, with its updates.", Buckets: prometheus.ExponentialBuckets(125e-6, 2, 12),
	})
}

// newMonitor registers an app's metrics, and updates them after each tick.
func newMonitor(a *app.App, stats func() Stats, registry *prometheus.Registry) *monitor {
	m := new(monitor)
	metrics := promauto.With(registry)
	gauge := func(name, help string, n *int) {
		metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, locked(m, n))
	}
	counter := func(name, help string, n *uint64) {
		metrics.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, locked(m, n))
	}
	gauge("shoal_clients", "Clients that are connected.", &m.stats.Clients)
	gauge("shoal_entities", "Entities in the world.", &m.entities)
	counter("shoal_sent_bytes_total", "Bytes sent to clients.", &m.stats.Sent)
	counter("shoal_received_bytes_total", "Bytes received from clients.", &m.stats.Received)
	counter("shoal_refused_total", "Connections that were not let in.", &m.stats.Refused)
	counter("shoal_dropped_total", "Clients that were dropped for a fault.", &m.stats.Dropped)
	times := newTickTimes(registry)

	// The match has subscribed earlier, so this time includes sending its updates.
	var watch stopwatch.Stopwatch
	stopTicking := event.Subscribe(a.Bus(), func(app.Ticking) { watch = stopwatch.Start() })
	stopTicked := event.Subscribe(a.Bus(), func(app.Ticked) {
		times.Observe(watch.Elapsed().Seconds())
		m.mu.Lock()
		defer m.mu.Unlock()
		m.lastTick = time.Now()
		m.stats = stats()
		m.entities = a.World().Len()
	})
	m.close = func() {
		stopTicking()
		stopTicked()
	}
	return m
}

// locked returns a function that reads one of the monitor's fields from any goroutine.
func locked[T int | uint64](m *monitor, field *T) func() float64 {
	return func() float64 {
		m.mu.Lock()
		defer m.mu.Unlock()
		return float64(*field)
	}
}

func (m *monitor) serveHealth(w http.ResponseWriter, _ *http.Request) {
	m.mu.Lock()
	stuck := time.Since(m.lastTick) > stuckAfter
	m.mu.Unlock()
	if stuck {
		http.Error(w, "the match is not ticking", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
