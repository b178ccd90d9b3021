package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// matchTicks bounds every networked process, so that none outlives a broken test.
const matchTicks = " --ticks 14400"

// match is a dedicated server of a game, on a free port of the loopback.
type match struct {
	*process
	game, address, cache string
	web                  *http.Client
}

func startMatch(t *testing.T, args string, web *http.Client) *match {
	return startMatchOf(t, "demo parcel", args, web)
}

func startMatchOf(t *testing.T, game, args string, web *http.Client) *match {
	m := &match{process: newProcess(t, game+" --headless --json --serve :0 "+args+matchTicks), game: game, cache: t.TempDir(), web: web}
	log, err := os.Create(filepath.Join(m.Dir, "log"))
	must(t, err)
	defer log.Close()
	m.Stderr = log
	must(t, m.Start())
	m.await("the server's address", func() bool {
		m.address = regexp.MustCompile(`wss?://127\.0\.0\.1:\d+`).FindString(m.read("log"))
		return m.address != "" && m.get("/healthz") == "ok\n"
	})
	return m
}

func (m *match) await(what string, holds func() bool) {
	m.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 100*time.Second {
			m.t.Fatalf("waited in vain for %s:\n%s", what, m.read("log"))
		}
	}
}

func (m *match) get(path string) string {
	response, err := m.web.Get("http" + strings.TrimPrefix(m.address, "ws") + path)
	must(m.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(m.t, err)
	return string(body)
}

func (m *match) metric(name string) int {
	found := regexp.MustCompile(`(?m)^shoal_` + name + ` (\d+)$`).FindStringSubmatch(m.get("/metrics"))
	if found == nil {
		m.t.Fatalf("there is no metric %s", name)
	}
	n, _ := strconv.Atoi(found[1])
	return n
}

func (m *match) client(args, actions string, env ...string) *process {
	args = m.game + " --headless --json --input actions --join " + m.address + " " + args + matchTicks
	return newProcess(m.t, args, append(env, "XDG_CACHE_HOME="+m.cache)...).write("actions", actions)
}

func (m *match) admit(p *process) *process {
	before := m.metric("clients")
	must(m.t, p.Start())
	m.await("a client", func() bool { return m.metric("clients") > before })
	return p
}

type networkResult struct {
	Player                     int
	Datagrams                  bool
	Rollbacks, Checks, Desyncs int
	Hash                       string `json:"replicated_hash"`
}

func parseResult(t *testing.T, report string) networkResult {
	var all struct{ Network networkResult }
	if err := json.Unmarshal([]byte(report), &all); err != nil || all.Network.Hash == "" {
		t.Fatalf("the report is %q: %v", report, err)
	}
	return all.Network
}

func (p *process) networkResult() networkResult {
	if err := p.Wait(); err != nil {
		p.t.Fatalf("%v: %v\n%s", p.Args[1:], err, &p.stderr)
	}
	return parseResult(p.t, p.stdout.String())
}

func TestProcessesPlayARoundAndLateAndKilledClientsEndWithTheServersState(t *testing.T) {
	t.Parallel()
	m := startMatch(t, "--count 1 --token sesame --record match.replay", http.DefaultClient)
	town := m.metric("entities")
	ann := m.admit(m.client("--name Ann --token sesame --lag 150ms --jitter 20ms", "60 move 0 1\n"))
	m.await("parcels", func() bool { return m.metric("entities") > town+2 })
	m.await("the delivery that ends the round", func() bool { return m.metric("entities") == town+1 })

	killed := m.admit(m.client("--name Bo", "0 move 1 0\n", "SHOAL_TOKEN=sesame"))
	must(t, killed.Process.Kill())
	_ = killed.Wait()
	m.await("the loss of a client", func() bool { return m.metric("clients") == 1 })
	late := m.admit(m.client("--name Cy --token sesame", "0 move -1 0\n"))
	back := m.admit(m.client("--name Bo --token sesame", "0 move 1 1\n"))
	if stranger := m.client("--token guess", ""); stranger.Run() == nil || !strings.Contains(stranger.stderr.String(), "the token is wrong") {
		t.Errorf("with a wrong token: %s", &stranger.stderr)
	}

	must(t, m.Process.Signal(syscall.SIGTERM))
	want := m.networkResult()
	for player, client := range []*process{ann, back, late} {
		if got := client.networkResult(); got != (networkResult{Player: player, Datagrams: got.Datagrams, Hash: want.Hash}) || !strings.Contains(client.stderr.String(), "the server has stopped") {
			t.Errorf("player %d ended with %+v, and the server with %+v:\n%s", player, got, want, &client.stderr)
		}
	}
	log := m.read("log")
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "sesame") {
			t.Errorf("the log has the line %q", line)
		}
	}
	if !strings.Contains(log, `"name":"Bo","back":true`) {
		t.Errorf("nobody came back:\n%s", log)
	}
	if again := newProcess(t, "replay "+filepath.Join(m.Dir, "match.replay")+" --headless --json").report(); !strings.Contains(m.stdout.String(), again.Hash) {
		t.Errorf("the recording ends with %s, and the server with %s", again.Hash, &m.stdout)
	}
}

func TestAMatchOverTLSNeedsATrustedCertificate(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // only for its certificate, which is for 127.0.0.1
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	m := startMatch(t, "--tls-cert "+certFile+" --tls-key "+keyFile, issuer.Client())
	trusting := m.admit(m.client("", "", "SSL_CERT_FILE="+certFile))
	if wary := m.client("", ""); wary.Run() == nil || !strings.Contains(wary.stderr.String(), "certificate") {
		t.Errorf("with no trust in the certificate: %s", &wary.stderr)
	}
	must(t, m.Process.Signal(syscall.SIGTERM))
	if want, got := m.networkResult(), trusting.networkResult(); got.Hash != want.Hash || !strings.HasPrefix(m.address, "wss://") {
		t.Errorf("at %s, the client has %+v and the server %+v", m.address, got, want)
	}
}

func TestMistakesWithTheNetworkFlagsGetOneLine(t *testing.T) {
	taken := httptest.NewServer(http.NotFoundHandler())
	defer taken.Close()
	address := strings.TrimPrefix(taken.URL, "http://")
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"parcel --serve nowhere", "needs an address such as", 2},
		{"parcel --join " + address, "needs an address such as ws://", 2},
		{"parcel --serve :0 --join ws://" + address, "not both", 2},
		{"parcel --lag 10ms", "--lag needs --serve or --join", 2},
		{"parcel --serve :0 --lag -1s", "from 0 to 2s", 2},
		{"parcel --serve :0 --tls-cert a.pem", "go together", 2},
		{"parcel --serve :0 --token=", "--token is empty", 2},
		{"parcel --join ws://" + address + " --verify", "only the server", 2},
		{"parcel --serve :0 --tls-cert a.pem --tls-key b.pem", "a.pem", 1},
		{"parcel --serve " + address, "address already in use", 1},
		{"parcel --join ws://" + address, "404 Not Found", 1},
		{"octree --count 10 --serve :0", "not made for a network", 1},
	} {
		p := newProcess(t, "demo "+c.args+" --headless --ticks 600", "XDG_CACHE_HOME="+t.TempDir())
		_ = p.Run()
		if got := p.stderr.String(); p.ProcessState.ExitCode() != c.status || !strings.Contains(got, c.want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s: status %d, %q", c.args, p.ProcessState.ExitCode(), got)
		}
	}
}
