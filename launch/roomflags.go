package launch

import (
	"cmp"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

const (
	maxRooms      = 1 << 20
	maxRoomMemory = 512 // MiB: the most that Lua can hold
	fleetDrain    = 5 * time.Minute
)

// roomFlags are the run flags for a server of rooms, and for its players.
type roomFlags struct {
	serving    online.RoomsOptions
	memory     int // MiB
	proxies    []string
	perAddress map[string]int

	room, lobby, code, ticket string
}

func (r *roomFlags) add(set *pflag.FlagSet) {
	set.Var(cli.UintValue(&r.serving.MaxRooms, maxRooms), "rooms", "with --serve, run up to `N` matches, each in a room of its own")
	set.Var(cli.UintValue(&r.memory, maxRoomMemory), "room-memory", "end a room whose scripts or entities hold over `N` MiB (default 32)")
	set.StringVar(&r.serving.Metrics, "metrics", "", "serve the rooms' metrics at `HOST:PORT` (default: a free port of this machine)")
	set.StringVar(&r.serving.Advertise, "advertise", "", "the `URL` at which players reach this server of rooms")
	set.DurationVar(&r.serving.Drain, "drain", 0, "on SIGTERM, let the rooms' matches go on for up to `D` (default: 0, or 5m in a fleet)")
	set.StringVar(&r.serving.NATS, "nats", "", "be one fleet with the game's other servers at the NATS `URL` (default: $SHOAL_NATS)")
	set.StringSliceVar(&r.proxies, "proxy", nil, "believe X-Forwarded-For from `IP[/BITS]`; it repeats")
	set.StringToIntVar(&r.perAddress, "per-address", nil, "the `LIMITS` of an address (default connections=128,rooms=16,tries=120)")
	set.Lookup("per-address").DefValue = ""

	set.StringVar(&r.room, "room", pageSetting("room"), "with --join, play in the room `NAME`, and open it if need be")
	set.StringVar(&r.lobby, "lobby", pageSetting("lobby"), "have the game's menus find rooms at `ws://HOST:PORT`, or wss://")
	set.StringVar(&r.code, "code", pageSetting("code"), "start in the room that has this `CODE` or link")
	set.StringVar(&r.ticket, "ticket", pageSetting("ticket"), "the `TEXT` for the server's check of tickets (default: $SHOAL_TICKET)")
}

// usesLobby reports whether a flag asks for the lobby of a game's menus.
func (f *Flags) usesLobby() bool { return f.rooms.lobby != "" || f.rooms.code != "" }

func (f *Flags) checkRooms() error {
	r := &f.rooms
	for _, name := range []string{"room-memory", "metrics", "advertise", "drain", "nats", "proxy", "per-address"} {
		if f.given(name) && !f.given("rooms") {
			return cli.Usagef("--%s needs --rooms", name)
		}
	}
	switch {
	case f.given("room") && f.network.join == "":
		return cli.Usagef("--room needs --join; a server takes --rooms N")
	case f.usesLobby() && (f.networked() || f.playing != nil):
		return cli.Usagef("--lobby and --code are for a game's menus: drop --serve or --join, or use --room")
	case f.given("room"):
		if _, err := lobby.CleanCode(r.room); err != nil {
			return cli.Usagef("--room: %v", err)
		}
	case f.given("rooms"):
		return f.checkRoomsServer()
	}
	return nil
}

func (f *Flags) checkRoomsServer() error {
	r := &f.rooms
	for _, name := range []string{"screenshot", "input", "name", "window"} {
		if f.given(name) {
			return cli.Usagef("--%s does not go with --rooms, where nobody plays or watches", name)
		}
	}
	advertised, err := url.Parse(r.serving.Advertise)
	switch {
	case !f.given("serve"):
		return cli.Usagef("--rooms needs --serve")
	case r.serving.MaxRooms == 0 || f.given("room-memory") && r.memory == 0:
		return cli.Usagef("--rooms and --room-memory need a number, 1 or more")
	case r.serving.Drain < 0:
		return cli.Usagef("--drain needs a time, such as 10m")
	case f.given("advertise") && (err != nil || advertised.Scheme != "ws" && advertised.Scheme != "wss" || advertised.Hostname() == ""):
		return cli.Usagef("--advertise %q needs an address such as wss://one.example.org", r.serving.Advertise)
	}
	r.memory = cmp.Or(r.memory, 32)
	return cmp.Or(f.checkFleet(), r.parseMetrics(), r.parseProxies(), r.parseLimits())
}

// checkFleet also gives a server of a fleet its defaults.
func (f *Flags) checkFleet() error {
	o := &f.rooms.serving
	if !f.given("nats") {
		o.NATS = os.Getenv("SHOAL_NATS")
	}
	host, _, _ := net.SplitHostPort(f.network.serve) // it has been checked
	hasOwnAddress := !net.ParseIP(host).IsUnspecified() && !f.given("proxy") && !f.given("tls-cert")
	switch {
	case o.NATS == "" && f.given("nats"):
		return cli.Usagef("--nats needs an address such as nats://127.0.0.1:4222")
	case o.NATS == "":
	case !hasOwnAddress && !f.given("advertise"):
		return cli.Usagef("--nats needs --advertise here: the address at which players reach this very server, such as wss://one.example.org")
	case !f.given("drain"):
		o.Drain = fleetDrain
	}
	return nil
}

// parseMetrics makes an address with no host one of the loopback.
func (r *roomFlags) parseMetrics() error {
	host, port, err := net.SplitHostPort(r.serving.Metrics)
	if err != nil {
		host = ""
		port = cmp.Or(r.serving.Metrics, "0")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return cli.Usagef("--metrics %q needs an address such as 127.0.0.1:9100", r.serving.Metrics)
	}
	r.serving.Metrics = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
	return nil
}

func (r *roomFlags) parseProxies() error {
	for _, text := range r.proxies {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return cli.Usagef("--proxy %q needs an address such as 127.0.0.1, or a network such as 10.0.0.0/8", text)
		}
		r.serving.Proxies = append(r.serving.Proxies, network)
	}
	return nil
}

func (r *roomFlags) parseLimits() error {
	limits := &r.serving.PerAddress
	fields := map[string]*int{"connections": &limits.Connections, "rooms": &limits.Rooms, "tries": &limits.Tries}
	for _, name := range slices.Sorted(maps.Keys(r.perAddress)) {
		if fields[name] == nil || r.perAddress[name] < 1 {
			return cli.Usagef("--per-address %s=%d: give connections, rooms or tries a number, 1 or more", name, r.perAddress[name])
		}
		*fields[name] = r.perAddress[name]
	}
	return nil
}
