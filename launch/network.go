package launch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/save"
)

// maxCatchUp is how far a networked run with no window catches up after a delay.
const maxCatchUp = 250 * time.Millisecond

// networkFlags are the run flags for play over a network.
type networkFlags struct {
	serve, join string // one of which becomes the Address
	online.Options
}

func (n *networkFlags) add(set *pflag.FlagSet) {
	set.StringVar(&n.serve, "serve", "", "be the server at `HOST:PORT`; with no host, only on this machine")
	set.StringVar(&n.join, "join", pageSetting("join"), "play on the server at `ws://HOST:PORT`, or wss://")
	set.StringVar(&n.Token, "token", pageSetting("token"), "the secret `T` that a client needs to join (default: $SHOAL_TOKEN)")
	set.StringVar(&n.Name, "name", pageSetting("name"), "the `NAME` that other players see")
	set.StringVar(&n.Claim, "claim", pageSetting("claim"), "take the saved seat for which the server has logged this `CODE`")
	set.StringVar(&n.CertFile, "tls-cert", "", "serve over TLS, with the certificate in `FILE`")
	set.StringVar(&n.KeyFile, "tls-key", "", "the private key of that certificate, in `FILE`")
	set.StringSliceVar(&n.Origins, "origin", nil, "also let pages from `HOST[:PORT]` join; it repeats, and * matches anything")
	set.DurationVar(&n.Lag, "lag", 0, "add the time `D`, such as 150ms, to each round trip")
	set.DurationVar(&n.Jitter, "jitter", 0, "delay each message by up to `D` more, at random")
	set.Var((*share)(&n.Loss), "loss", "lose this `SHARE` of the messages, such as 5% or 0.05")
	set.StringVar(&n.UDP, "udp", pageSetting("udp"), "where players send datagrams: the server's public `HOST:PORT`, stun:HOST:PORT to ask for that, or off")
	set.BoolVar(&n.Spectate, "spectate", pageSetting("spectate") != "", "watch the rollback match that is joined, with no seat")
}

// share is a flag's value from 0 to below 1, which may be written in per cent.
type share float64

func (*share) Type() string     { return "share" }
func (s *share) String() string { return strconv.FormatFloat(float64(*s), 'g', -1, 64) }

func (s *share) Set(text string) error {
	number, isPercent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(number, 64)
	if isPercent {
		value /= 100
	}
	if err != nil || !(value >= 0 && value < 1) {
		return errors.New("it needs a share below all, such as 5% or 0.05")
	}
	*s = share(value)
	return nil
}

func (f *Flags) networked() bool { return f.given("serve") || f.given("join") || f.network.join != "" }

func (f *Flags) checkNetwork() error {
	n := &f.network
	serves := f.given("serve")
	if err := online.CheckUDP(n.UDP); err != nil {
		return cli.Usagef("--udp: %v", err)
	}
	for _, pattern := range n.Origins {
		if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, "/") {
			return cli.Usagef("--origin %q needs a host and any port, as in games.example.org:8080", pattern)
		}
	}
	switch {
	case !serves && (f.given("tls-cert") || f.given("tls-key") || f.given("origin")):
		return cli.Usagef("--tls-cert, --tls-key and --origin need --serve")
	case f.given("claim") && n.join == "":
		return cli.Usagef("--claim needs --join")
	case f.given("spectate") && n.join == "":
		return cli.Usagef("--spectate needs --join")
	case !f.networked():
		return nil
	case serves && f.given("join"):
		return cli.Usagef("use --serve or --join, not both")
	case f.playing != nil:
		return cli.Usagef("a replay needs no network")
	case f.given("tls-cert") != f.given("tls-key"):
		return cli.Usagef("--tls-cert and --tls-key go together")
	case min(n.Lag, n.Jitter) < 0 || max(n.Lag, n.Jitter) > 2*time.Second:
		return cli.Usagef("--lag and --jitter need a time from 0 to 2s")
	case f.given("token") && n.Token == "":
		return cli.Usagef("--token is empty: leave it out for a match that anyone may join")
	case serves:
		return n.checkAddress()
	}
	if u, err := url.Parse(n.join); err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Hostname() == "" {
		return cli.Usagef("--join %q needs an address such as ws://127.0.0.1:7777", n.join)
	}
	return nil
}

// checkAddress also makes an address with no host one of the loopback.
func (n *networkFlags) checkAddress() error {
	host, port, err := net.SplitHostPort(n.serve)
	if err != nil {
		host = ""
		port = n.serve
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return cli.Usagef("--serve %q needs an address such as 127.0.0.1:7777", n.serve)
	}
	n.serve = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
	return nil
}

// checkPlayerFlags refuses the flags that describe a connection, in a run that will make none.
// Only the built game can tell, since its own menus may ask a lobby.
func (r *run) checkPlayerFlags() error {
	if r.networked() || r.usesLobby() || lobby.Has(r.app.World()) {
		return nil
	}
	for _, name := range []string{"token", "name", "lag", "jitter", "loss"} {
		if r.given(name) {
			return cli.Usagef("--%s needs --serve or --join", name)
		}
	}
	return nil
}

// connect makes the run a server or a client, if the flags ask for one. Otherwise a menu may.
func (r *run) connect() error {
	if err := r.checkPlayerFlags(); err != nil {
		return err
	}
	r.match = online.MatchOf(r.app.World())
	if r.match == nil && (r.networked() || r.usesLobby()) {
		return online.ErrNoPlugin
	}
	if r.match == nil {
		return nil
	}

	// What any match of this run has, also one that a menu starts.
	options := r.network.Options
	options.Seed = r.seed
	options.KeyFor = playerKey
	options.Log = slog.New(slog.NewTextHandler(r.cmd.ErrOrStderr(), nil))
	r.match.SetDefaults(options)
	r.keepDesyncs()
	if err := r.useLobby(); err != nil {
		return err
	}

	// The match that the flags ask for.
	options.Token = cmp.Or(options.Token, os.Getenv("SHOAL_TOKEN"))
	switch {
	case r.given("serve"):
		options.Address = r.network.serve
		options.Dedicated = r.headless
		options.Repeatable = r.given("seed")
		options.Log = slog.New(slog.NewJSONHandler(r.cmd.ErrOrStderr(), nil))
		return r.match.Serve(options)
	case !r.networked():
		return nil
	case !r.match.IsRollback() && (r.given("record") || r.given("verify")):
		return cli.Usagef("only the server can --record or --verify a match, unless its mode is rollback")
	}
	options.Address = r.network.join
	options.OnSeed = func(seed uint64) { r.seed = seed }
	return r.match.Join(options)
}

// playerKey gives each server a key of its own, so that none can use it on another.
func playerKey(address, name string) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", playerSecret(), address, name))
	return hex.EncodeToString(key[:])
}

func (r *run) isConnected() bool { return r.match != nil && r.match.IsConnected() }

// pace returns what a run with no window calls after each tick. In a match, that
// waits until the next is due.
func (r *run) pace() func() error {
	step := time.Duration(float64(ecs.ReadResource[app.Clock](r.app.World()).Step) * float64(time.Second))
	due := time.Now()
	return func() error {
		if !r.isConnected() && !r.isInLobby() {
			return nil
		}
		ecs.ResourceOf[save.Saves](r.app.World()).RealTime = true
		due = due.Add(step)
		if time.Since(due) > maxCatchUp {
			due = time.Now()
		}
		time.Sleep(time.Until(due))
		return nil
	}
}

// awaitServer waits until a client has its server's seed, and so can start.
func (r *run) awaitServer() error {
	for wait := r.pace(); r.app.Awaiting() && !r.app.Done(); {
		if err := cmp.Or(r.app.Step(1), wait()); err != nil {
			return err
		}
	}
	return nil
}
