package netplay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/internal/wire"
	"github.com/zeebo/xxh3"
)

// protocolVersion rises with any change to what docs/multiplayer.md describes.
const protocolVersion = 2

// The first byte of a message.
const (
	helloMessage byte = iota + 1
	welcomeMessage
	byeMessage
	inputMessage
	updateMessage
	pauseMessage
	seedMessage
	leaveMessage
	assetMessage
	pingMessage

	// Only a rollback match has these.
	inputsMessage
	ticksMessage
	snapshotMessage
	pieceMessage
	desyncMessage

	// Only a connection with datagrams needs these.
	channelMessage
	fragmentMessage
)

// The bits of the second byte of an update.
const (
	partialFlag  = 1 << iota // the budget ran out
	wrappedFlag              // the last slot has had its turn
	mapsFlag                 // a piece of the maps' stream comes before the entries
	inputGapFlag             // a later input has come before the one that is acknowledged as next
	losableFlag              // it goes as datagrams

	flagsAt = 1
)

// The second byte of a bye.
const (
	refused   byte = iota // coming back would not help
	dropped               // the client may come back
	stopped               // the match is over
	kickedOut             // the server has sent this player away
)

// What an entry of an update does to its slot.
const (
	opChange  = iota // some values
	opReshape        // a new set of kinds, then as opChange
	opSpawn          // the server's entity, then as opReshape
	opDespawn

	jumpBit = 4 // is added to an op whose values are not to be interpolated
	opBits  = 3
)

// The limits.
const (
	maxPlayers      = 1024
	maxKinds        = 128
	maxInterval     = 60        // ticks
	maxDelay        = 30        // ticks
	maxUpdates      = 1<<31 - 1 // on one connection
	maxSlots        = 1 << 20
	maxBudget       = 256 << 10
	maxNameRunes    = 24
	maxCommandBytes = 64 << 10
	maxCommands     = 4 // in one input
	maxClientBytes  = 128 << 10
	maxServerBytes  = 1 << 20
	maxWaiting      = 64 // connections that have yet to say hello
	maxQueuedBytes  = 1 << 20

	// A client's allowance grows by this much each tick, up to the burst.
	messagesPerTick = 4
	burstMessages   = 2400
	bytesPerTick    = 1 << 10
	burstBytes      = 256 << 10

	handshakeTime = 5 * time.Second
	silenceTime   = 10 * time.Second
)

// hello is a client's first message.
type hello struct {
	Protocol int               `json:"protocol"`
	Game     string            `json:"game"`
	Mode     string            `json:"mode"`
	TickRate int               `json:"tick_rate"`
	Schema   map[string]string `json:"schema"`
	Token    string            `json:"token"`
	Key      string            `json:"key"`
	Claim    string            `json:"claim"`
	AsksSeed bool              `json:"asks_seed"` // it wants only that for now, and has no schema
	Name     string            `json:"name"`
	Player   int               `json:"player"` // the client's last seat, or -1
	Spectate bool              `json:"spectate"`
}

// bareHello returns a hello with what a client knows before it has started.
func (m *match) bareHello() hello {
	return hello{Protocol: protocolVersion, Game: m.options.Game, Mode: m.options.Mode.String(), TickRate: m.app.TickRate()}
}

func (m *match) hello() hello {
	h := m.bareHello()
	h.Schema = map[string]string{}
	add := func(name, signature string) { h.Schema[name] = strconv.FormatUint(xxh3.HashString(signature), 36) }
	if m.session.Rollback { // only input travels, and its actions go by their places
		for i, name := range m.actions {
			add("action "+name, strconv.Itoa(m.actionIndex[i]))
		}
		return h
	}
	for _, k := range m.kinds {
		add(k.name, k.signature())
	}
	for _, k := range m.messages {
		add(k.name, k.layout.Signature())
	}
	for _, k := range m.commands {
		add("command "+k.name, k.signature)
	}
	for _, name := range m.actions {
		add("action "+name, "")
	}
	return h
}

func (h hello) encode() []byte {
	data, _ := json.Marshal(h) // strings and integers cannot fail
	return append([]byte{helloMessage}, data...)
}

// differences says how a client's game differs from the server's, or nothing.
func (h hello) differences(client hello) string {
	if h.Game != client.Game {
		return fmt.Sprintf("the server runs %q, and the client %q", h.Game, sanitize(client.Game, 80))
	}
	if h.Mode != client.Mode {
		return fmt.Sprintf("the server's mode is %q, and the client's %q", h.Mode, sanitize(client.Mode, 80))
	}
	if h.TickRate != client.TickRate {
		return fmt.Sprintf("the server runs %d ticks a second, and the client %d", h.TickRate, client.TickRate)
	}
	if client.AsksSeed {
		return ""
	}
	var found []string
	for _, name := range slices.Sorted(maps.Keys(h.Schema)) {
		if theirs, ok := client.Schema[name]; !ok {
			found = append(found, "the client lacks "+name)
		} else if theirs != h.Schema[name] {
			found = append(found, name+" has other fields or options")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(client.Schema)) {
		if _, ok := h.Schema[name]; !ok {
			found = append(found, "the server lacks "+sanitize(name, 80))
		}
	}
	if len(found) > 8 {
		found = append(found[:8], fmt.Sprintf("and %d more", len(found)-8))
	}
	return strings.Join(found, "; ")
}

func encodeWelcome(player, interval, knowsKey int) []byte {
	w := wire.Writer{welcomeMessage}
	w.Len(player)
	w.Len(interval)
	w.Len(knowsKey)
	return w
}

func encodeSeed(seed uint64) []byte {
	w := wire.Writer{seedMessage}
	w.Uint(seed)
	return w
}

func bye(code byte, reason string) []byte { return append([]byte{byeMessage, code}, reason...) }
