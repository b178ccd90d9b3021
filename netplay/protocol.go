package netplay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// protocolVersion rises with any change to what docs/multiplayer.md describes.
const protocolVersion = 1

// The first byte of a message.
const (
	helloMessage byte = iota + 1
	welcomeMessage
	byeMessage
	inputMessage
	updateMessage
	pauseMessage
)

// The bits of the second byte of an update.
const (
	partialFlag = 1 << iota // the budget ran out
	wrappedFlag             // the last slot has had its turn
)

// The second byte of a bye.
const (
	refused byte = iota // coming back would not help
	dropped             // the client may come back
	stopped             // the match is over
)

// What an entry of an update does to its slot.
const (
	opChange  = iota // some values
	opJump           // the same, not to be interpolated
	opReshape        // a new set of kinds, then as opChange
	opSpawn          // the server's entity, then as opReshape
	opDespawn

	opBits = 3
)

// The limits.
const (
	maxPlayers      = 1024
	maxKinds        = 64
	maxSlots        = 1 << 20
	maxBudget       = 256 << 10
	maxNameRunes    = 24
	maxCommandBytes = 2 << 10
	maxCommands     = 4 // in one input
	maxClientBytes  = 16 << 10
	maxServerBytes  = 1 << 20
	maxWaiting      = 64 // connections that have yet to say hello
	maxQueuedBytes  = 1 << 20

	// A client's allowance grows by this much each tick, up to the burst.
	messagesPerTick, burstMessages = 4, 2400
	bytesPerTick, burstBytes       = 1 << 10, 256 << 10

	handshakeTime = 5 * time.Second
	silenceTime   = 10 * time.Second
)

// hello is a client's first message.
type hello struct {
	Protocol int               `json:"protocol"`
	Game     string            `json:"game"`
	TickRate int               `json:"tick_rate"`
	Schema   map[string]string `json:"schema"`
	Token    string            `json:"token"`
	Key      string            `json:"key"`
	Name     string            `json:"name"`
	Player   int               `json:"player"` // that it was, or -1
}

func (m *match) hello() hello {
	h := hello{Protocol: protocolVersion, Game: m.options.Game, TickRate: m.app.TickRate(), Schema: map[string]string{}}
	add := func(name, signature string) { h.Schema[name] = strconv.FormatUint(xxh3.HashString(signature), 36) }
	for _, k := range m.kinds {
		add(k.name, k.signature())
	}
	for _, k := range m.messages {
		add(k.name, k.layout.Signature)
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
	} else if h.TickRate != client.TickRate {
		return fmt.Sprintf("the server runs %d ticks a second, and the client %d", h.TickRate, client.TickRate)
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

func bye(code byte, reason string) []byte { return append([]byte{byeMessage, code}, reason...) }

// clampAction makes an action finite and no longer than 1. Both ends do so, and the second
// time changes nothing.
func clampAction(v geom.Vec2) geom.Vec2 {
	if v = finiteOrZero(v); v.Dot(v) > 1.001 {
		return geom.Vec2{X: geom.Clamp(v.X, -1e6, 1e6), Y: geom.Clamp(v.Y, -1e6, 1e6)}.Unit()
	}
	return v
}

func finiteOrZero(v geom.Vec2) geom.Vec2 {
	if sum := float64(v.X) + float64(v.Y); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return geom.Vec2{}
	}
	return v
}

// appendInput appends one tick's actions and pointer: for each eight, a byte that
// says which differ from the last tick's, and then those.
func (s *schema) appendInput(dst []byte, last, now *input.Player) []byte {
	mask := 0
	for i := range len(s.actionIndex) + 1 {
		if i%8 == 0 {
			mask, dst = len(dst), append(dst, 0)
		}
		if v := *s.value(now, i); v != *s.value(last, i) {
			dst[mask] |= 1 << (i % 8)
			dst = wire.AppendFloat(wire.AppendFloat(dst, v.X), v.Y)
		}
	}
	return dst
}

// readInput changes the last tick's actions and pointer into the next's.
func (s *schema) readInput(r *wire.Reader, p *input.Player) {
	var mask byte
	for i := range len(s.actionIndex) + 1 {
		if i%8 == 0 {
			mask = r.Byte()
		}
		if mask>>(i%8)&1 != 0 {
			*s.value(p, i) = geom.Vec2{X: r.Float(), Y: r.Float()}
		}
	}
	for i, v := range p.Actions {
		p.Actions[i] = clampAction(v)
	}
}

// value returns the action with an index on the wire. The pointer comes after them.
func (s *schema) value(p *input.Player, i int) *geom.Vec2 {
	if i == len(s.actionIndex) {
		return &p.Pointer
	}
	p.Actions = grown(p.Actions, len(s.actionIndex))
	return &p.Actions[s.actionIndex[i]]
}

func appendInt(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func copyInput(to, from *input.Player) {
	to.Actions, to.Commands = append(to.Actions[:0], from.Actions...), append(to.Commands[:0], from.Commands...)
	to.Pointer = from.Pointer
}

// resizePlayers gives a tick n players, all but the first keep of them at rest.
func resizePlayers(in *input.Tick, keep, n int) {
	in.Players = slices.Grow(in.Players[:keep], n-keep)[:n]
	for i := keep; i < n; i++ {
		copyInput(&in.Players[i], &input.Player{})
	}
}

// inputQueue is a queue of ticks' input that reuses their memory.
type inputQueue struct {
	all []input.Player // the queue, then spares
	n   int
}

func (q *inputQueue) push(p *input.Player) {
	q.all = grown(q.all, q.n+1)
	copyInput(&q.all[q.n], p)
	q.n++
}

// drop removes the oldest n.
func (q *inputQueue) drop(n int) {
	for i := n; i < q.n; i++ {
		q.all[i-n], q.all[i] = q.all[i], q.all[i-n]
	}
	q.n -= n
}
