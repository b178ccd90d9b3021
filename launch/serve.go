//go:build !js

package launch

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/netplay"
)

const (
	requestTimeout = 5 * time.Second
	stuckAfter     = 5 * time.Second // with no tick, a server is not healthy
)

func pageSetting(string) string { return "" }

// playerSecret returns a secret that lasts across runs, if it can be kept.
func playerSecret() string {
	secret := rand.Text()
	dir, err := os.UserCacheDir()
	if err != nil {
		return secret
	}
	file := filepath.Join(dir, "shoal", "player")
	if kept, err := os.ReadFile(file); err == nil && len(kept) == len(secret) {
		return string(kept)
	}
	_ = atomicfile.Write(file, []byte(secret), 0o600) // without it, the next run is a new player
	return secret
}

func (n networkFlags) listen() (_ net.Listener, scheme string, _ error) {
	var config *tls.Config
	if n.cert != "" || n.key != "" {
		pair, err := tls.LoadX509KeyPair(n.cert, n.key)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert %s --tls-key %s: %w", n.cert, n.key, err)
		}
		config = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	listener, err := net.Listen("tcp", n.serve)
	if err != nil {
		return nil, "", fmt.Errorf("--serve: %w", err)
	} else if config == nil {
		return listener, "ws", nil
	}
	return tls.NewListener(listener, config), "wss", nil
}

// serve opens the one port that has the match, its health and its metrics.
func (r *run) serve(n networkFlags, log *slog.Logger) error {
	sockets := &netplay.WebSocket{Origins: n.origins}
	err := r.app.Use(netplay.Serve(sockets, netplay.ServeOptions{Dedicated: r.headless, Name: n.name, Token: n.token, Link: n.link, Log: log}))
	if err != nil {
		return err
	}
	listener, scheme, err := n.listen()
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", sockets)
	routes.Handle("GET /healthz", watchVitals(r.app, registry))
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	web := &http.Server{
		Handler: routes, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: requestTimeout, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	go func() { _ = web.Serve(listener) }() // it ends when it is closed
	r.app.OnClose(func() {
		log.Info("stopping")
		// The players' connections stay open, to be told that the server has stopped.
		_ = web.Close()
		_ = listener.Close()
	})
	log.Info("serving", "address", scheme+"://"+listener.Addr().String(), "token", n.token != "")
	return nil
}

// vitals is what the last tick left for other goroutines to read.
type vitals struct {
	mu       sync.Mutex
	at       time.Time
	session  netplay.Session
	entities int
}

func watchVitals(a *app.App, registry *prometheus.Registry) *vitals {
	v := new(vitals)
	metrics := promauto.With(registry)
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	gauge := func(name, help string, n *int) {
		metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, locked(v, n))
	}
	counter := func(name, help string, n *uint64) {
		metrics.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, locked(v, n))
	}
	gauge("shoal_clients", "Clients that are connected.", &v.session.Clients)
	gauge("shoal_entities", "Entities in the world.", &v.entities)
	counter("shoal_sent_bytes_total", "Bytes sent to clients.", &v.session.Sent)
	counter("shoal_received_bytes_total", "Bytes received from clients.", &v.session.Received)
	counter("shoal_refused_total", "Connections that were not let in.", &v.session.Refused)
	counter("shoal_dropped_total", "Clients that were dropped for a fault.", &v.session.Dropped)
	times := metrics.NewHistogram(prometheus.HistogramOpts{
		Name: "shoal_tick_seconds", Help: "The time of a tick, with its updates.", Buckets: prometheus.ExponentialBuckets(125e-6, 2, 12),
	})
	session := ecs.ReadResource[netplay.Session](a.World())
	var began time.Time
	event.Subscribe(a.Bus(), func(app.Ticking) { began = time.Now() })
	event.Subscribe(a.Bus(), func(app.Ticked) {
		times.Observe(time.Since(began).Seconds())
		v.mu.Lock()
		defer v.mu.Unlock()
		v.at = time.Now()
		v.session = *session
		v.entities = a.World().Len()
	})
	return v
}

func locked[T int | uint64](v *vitals, n *T) func() float64 {
	return func() float64 {
		v.mu.Lock()
		defer v.mu.Unlock()
		return float64(*n)
	}
}

// ServeHTTP answers /healthz.
func (v *vitals) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	v.mu.Lock()
	stuck := time.Since(v.at) > stuckAfter
	v.mu.Unlock()
	if stuck {
		http.Error(w, "the match is not ticking", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
