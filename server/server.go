// Package server opens the one port of a game's server, over HTTP or TLS:
//
//	GET /         the match, as a WebSocket
//	GET /healthz  200 while the game ticks, and otherwise 503
//	GET /metrics  metrics for Prometheus
//
// With --rooms the port has many matches instead, and the metrics have another:
//
//	GET /lobby       the lobby, as a WebSocket: see package lobby
//	GET /match/PASS  the match of one player's room
//	GET /            a quick match, for a client that knows of no lobby
//	GET /healthz     200 unless the server is draining or stuck
//
// A game need not import it: netplay calls [Open] for --serve and for a host, and [StartRooms]
// for --rooms. Servers that share a [Directory] are one fleet: see package fleet. A game with no
// multiplayer plugin does not link this package, nor does one in a browser.
package server

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/online"
)

// Limits on plain requests, so that slow or many callers cannot hold up a match.
const (
	requestTimeout = 5 * time.Second
	maxHeaderBytes = 16 << 10
	maxScrapes     = 4 // requests for metrics at once
)

// Open serves an app's match at the address of the options, with their certificate and
// log, until stop is called. It returns the ws:// or wss:// address to join, and logs it.
//
// Connections go to sockets. After each tick, the app's goroutine calls stats for the metrics.
func Open(a *app.App, options online.Options, sockets http.Handler, stats func() Stats) (address string, stop func(), err error) {
	listener, scheme, err := listen(options)
	if err != nil {
		return "", nil, err
	}
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	registry := newRegistry()
	monitor := newMonitor(a, stats, registry)
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", sockets)
	routes.HandleFunc("GET /healthz", monitor.serveHealth)
	routes.Handle("GET /metrics", metricsHandler(registry))
	web := newWebServer(routes, log)
	go func() { _ = web.Serve(listener) }() // it ends when it is closed
	stop = func() {
		monitor.close()
		log.Info("stopping")
		// The players' connections stay open, to be told that the server has stopped.
		_ = web.Close()
		_ = listener.Close()
	}
	address = scheme + "://" + listener.Addr().String()
	log.Info("serving", "address", address, "token", options.Token != "")
	return address, stop, nil
}

func newWebServer(routes http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:        routes,
		ReadTimeout:    requestTimeout,
		WriteTimeout:   requestTimeout,
		IdleTimeout:    requestTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

func metricsHandler(registry *prometheus.Registry) http.Handler {
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}

func listen(o online.Options) (_ net.Listener, scheme string, _ error) {
	var config *tls.Config
	if o.CertFile != "" || o.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert %s --tls-key %s: %w", o.CertFile, o.KeyFile, err)
		}
		config = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	listener, err := net.Listen("tcp", o.Address)
	if err != nil {
		return nil, "", fmt.Errorf("cannot serve: %w", err)
	}
	if config == nil {
		return listener, "ws", nil
	}
	return tls.NewListener(listener, config), "wss", nil
}
