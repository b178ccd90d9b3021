package server_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/server"
)

func TestAServerIsHealthyOnceItTicksAndClosesWithItsApp(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	sockets := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the match") })
	address, stop, err := server.Open(a, online.Options{Address: "127.0.0.1:0"}, sockets, func() server.Stats {
		return server.Stats{Clients: 1, Sent: 2, Received: 3, Refused: 4, Dropped: 5}
	})
	simtest.Must(t, err)
	a.OnClose(stop)
	site := "http" + strings.TrimPrefix(address, "ws")
	expect := func(path string, status int, texts ...string) {
		t.Helper()
		response, err := http.Get(site + path)
		simtest.Must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		simtest.Must(t, err)
		for _, text := range texts {
			if response.StatusCode != status || !strings.Contains(string(body), text) {
				t.Errorf("%s gave %s, and lacks %q:\n%s", path, response.Status, text, body)
			}
		}
	}

	expect("/healthz", http.StatusServiceUnavailable, "not ticking")
	simtest.Must(t, a.Step(7))
	expect("/healthz", http.StatusOK, "ok")
	expect("/", http.StatusOK, "the match")
	expect("/other", http.StatusNotFound, "not found")
	expect("/metrics", http.StatusOK, "shoal_clients 1\n", "shoal_sent_bytes_total 2\n", "shoal_received_bytes_total 3\n",
		"shoal_refused_total 4\n", "shoal_dropped_total 5\n", "shoal_entities 0\n", "shoal_tick_seconds_count 7\n")

	a.Close()
	if response, err := http.Get(site + "/healthz"); err == nil {
		response.Body.Close()
		t.Error("the port is still open")
	}
}
