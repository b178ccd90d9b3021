package server

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shoal/shoal/online"
)

// meters count what a server of rooms has done, for its metrics and its report.
type meters struct {
	registry  *prometheus.Registry
	tickTimes prometheus.Histogram

	busy                               atomic.Int64 // the nanoseconds of all ticks since the last sweep
	ticks, lateTicks, sent, received   atomic.Uint64
	opened, failed, abandoned, refused atomic.Uint64
}

func newMeters(s *Rooms) *meters {
	m := &meters{registry: newRegistry()}
	m.tickTimes = newTickTimes(m.registry)
	metrics := promauto.With(m.registry)
	gauge := func(name, help string, read func() float64) {
		metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			s.mu.Lock()
			defer s.mu.Unlock()
			return read()
		})
	}
	counter := func(name, help string, n *atomic.Uint64) {
		metrics.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(n.Load()) })
	}
	gauge("shoal_rooms", "Rooms that are open.", func() float64 { return float64(len(s.rooms)) })
	gauge("shoal_matches", "Rooms in which a match is under way.", func() float64 { return float64(len(s.matches)) })
	gauge("shoal_clients", "Players in rooms.", func() float64 { return float64(len(s.members)) })
	gauge("shoal_load", "The share of the CPUs' time that ticks take.", func() float64 { return s.load.total })
	counter("shoal_ticks_total", "Ticks of all matches.", &m.ticks)
	counter("shoal_late_ticks_total", "Ticks that ended over a tick's length after they were due.", &m.lateTicks)
	counter("shoal_sent_bytes_total", "Bytes sent to clients.", &m.sent)
	counter("shoal_received_bytes_total", "Bytes received from clients.", &m.received)
	counter("shoal_rooms_opened_total", "Rooms that were opened.", &m.opened)
	counter("shoal_rooms_failed_total", "Rooms that a fault ended.", &m.failed)
	counter("shoal_rooms_abandoned_total", "Failed rooms whose Go code could not be stopped.", &m.abandoned)
	counter("shoal_refused_total", "Requests and connections that were turned down.", &m.refused)
	return m
}

// ticked counts ticks that were run at once, each of which took so long.
func (m *meters) ticked(ticks int, took time.Duration, late bool) {
	for range ticks {
		m.tickTimes.Observe(took.Seconds())
	}
	m.ticks.Add(uint64(ticks))
	m.busy.Add(int64(ticks) * int64(took))
	if late {
		m.lateTicks.Add(uint64(ticks))
	}
}

// Report describes what the server has done so far.
func (s *Rooms) Report() online.RoomsReport {
	m := s.meters
	return online.RoomsReport{
		Opened: m.opened.Load(), Failed: m.failed.Load(), Refused: m.refused.Load(),
		Ticks: m.ticks.Load(), LateTicks: m.lateTicks.Load(), Sent: m.sent.Load(), Received: m.received.Load(),
	}
}
