package rooms

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script"
)

// A thousand whole clients would not fit on the other core. A bot only sends an input for each
// tick, and counts the updates that it gets. Both servers have the same bots, and the same moves.

// moveTicks is how long a bot holds a direction: up, none, down and none in turn.
const moveTicks = 20

func moveAt(tick int) int { return [...]int{-1, 0, 1, 0}[tick/moveTicks%4] }

// The first bytes of the messages that bots know.
const (
	shoalHello, shoalInput, shoalUpdate       = 1, 4, 5
	colyseusJoin, colyseusData, colyseusPatch = 10, 13, 15
)

type bot struct {
	conns   []*websocket.Conn // the last is to its match
	input   func(dst []byte, tick int) []byte
	updates atomic.Int64
	lost    atomic.Bool
}

func (b *bot) dial(ctx context.Context, address string) (*websocket.Conn, error) {
	conn, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // the library closes it
	if err == nil {
		b.conns = append(b.conns, conn)
	}
	return conn, err
}

// listen counts the messages of a type, until the connection ends.
func (b *bot) listen(conn *websocket.Conn, update byte) {
	defer b.lost.Store(true)
	var message bytes.Buffer
	for {
		message.Reset()
		_, reader, err := conn.Reader(context.Background())
		if err == nil {
			_, err = message.ReadFrom(reader)
		}
		if err != nil {
			return
		}
		if message.Len() > 0 && message.Bytes()[0] == update {
			b.updates.Add(1)
		}
	}
}

func (b *bot) close() {
	for _, conn := range b.conns {
		_ = conn.CloseNow() // it may be gone already
	}
}

// tape is what a real client of the duel has sent.
type tape struct {
	netplay.Conn
	hellos, inputs [][]byte
}

func (t *tape) Send(message []byte) error {
	switch message[0] {
	case shoalHello:
		t.hellos = append(t.hellos, slices.Clone(message))
	case shoalInput:
		record := message[1:]
		for range 3 { // the acknowledgements and its number, which each bot has its own of
			_, n := binary.Uvarint(record)
			record = record[n:]
		}
		t.inputs = append(t.inputs, slices.Clone(record))
	}
	return t.Conn.Send(message)
}

// recordTape has a client play one round of moves.
func recordTape() (*tape, error) {
	game := shoal.Game{Files: fstest.MapFS{"main.lua": {Data: duelLua}}, Setup: script.Plugin(script.Options{})}
	server, err := shoal.New(game, app.Config{})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	client, err := shoal.New(game, app.Config{})
	if err != nil {
		return nil, err
	}
	defer client.Close()
	var loopback netplay.Loopback
	t := &tape{Conn: loopback.Dial()}
	err = cmp.Or(server.Use(netplay.Serve(&loopback, netplay.ServeOptions{Dedicated: true})),
		client.Use(netplay.Join(func() netplay.Conn { return t }, netplay.JoinOptions{})))
	devices := ecs.ResourceOf[input.Devices](client.World())
	for err == nil && len(t.inputs) < 4*moveTicks {
		devices.SetButton(input.KeyUp, moveAt(len(t.inputs)) < 0)
		devices.SetButton(input.KeyDown, moveAt(len(t.inputs)) > 0)
		err = cmp.Or(client.Play(), server.Play())
	}
	return t, err
}

// ask sends a lobby a request for the duel.
func (b *bot) ask(ctx context.Context, address string, q lobby.Request) (*websocket.Conn, error) {
	line, err := b.dial(ctx, address+lobby.Path)
	if err != nil {
		return nil, err
	}
	q.Protocol = lobby.Protocol
	q.Game = "duel"
	data, _ := json.Marshal(q) // strings and integers cannot fail
	return line, line.Write(ctx, websocket.MessageText, data)
}

// awaitMatch reads a lobby's replies until the match has begun, and returns the pass to it.
func awaitMatch(ctx context.Context, line *websocket.Conn) (pass string, _ error) {
	var reply lobby.Reply
	for reply.Room == nil || !reply.Room.Playing {
		_, data, err := line.Read(ctx)
		if err := cmp.Or(err, json.Unmarshal(data, &reply)); err != nil {
			return "", err
		}
		if reply.Error != "" {
			return "", errors.New(reply.Error)
		}
	}
	return reply.Pass, nil
}

// joinShoal asks for a quick match, and says what the client on the tape said.
func (t *tape) joinShoal(ctx context.Context, address string, b *bot) error {
	line, err := b.ask(ctx, address, lobby.Request{Verb: lobby.VerbQuick, Options: lobby.Options{Size: 2}})
	if err != nil {
		return err
	}
	pass, err := awaitMatch(ctx, line)
	if err != nil {
		return err
	}
	go b.listen(line, 0)
	conn, err := b.dial(ctx, address+lobby.MatchPath+pass)
	for _, hello := range t.hellos {
		if err == nil {
			err = conn.Write(ctx, websocket.MessageBinary, hello)
		}
		if err == nil {
			_, _, err = conn.Read(ctx) // the seed, and then the welcome
		}
	}
	if err != nil {
		return err
	}
	sent := uint64(0)
	b.input = func(dst []byte, tick int) []byte {
		dst = binary.AppendUvarint(append(dst, shoalInput), uint64(b.updates.Load()))
		dst = binary.AppendUvarint(append(dst, 0), sent) // it has had no piece of an asset
		sent++
		return append(dst, t.inputs[tick%len(t.inputs)]...)
	}
	go b.listen(conn, shoalUpdate)
	return nil
}

// joinColyseus reserves a seat by HTTP, and takes it.
func joinColyseus(ctx context.Context, address string, b *bot) error {
	response, err := http.Post("http"+strings.TrimPrefix(address, "ws")+"/matchmake/joinOrCreate/duel", "application/json", strings.NewReader("{}"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var seat struct{ ProcessID, RoomID, SessionID string }
	body, _ := io.ReadAll(response.Body) // a short one does not decode
	if json.Unmarshal(body, &seat) != nil || seat.RoomID == "" {
		return fmt.Errorf("no seat from Colyseus: %s", body)
	}
	conn, err := b.dial(ctx, fmt.Sprintf("%s/%s/%s?sessionId=%s", address, seat.ProcessID, seat.RoomID, seat.SessionID))
	if err == nil {
		_, _, err = conn.Read(ctx)
	}
	if err != nil {
		return err
	}
	b.input = func(dst []byte, tick int) []byte {
		return append(dst, colyseusData, 0, byte(moveAt(tick))) // a message of type 0, with a number as MessagePack has it
	}
	go b.listen(conn, colyseusPatch)
	return conn.Write(ctx, websocket.MessageBinary, []byte{colyseusJoin})
}

// crowd is the bots of one server.
type crowd struct {
	bots   []*bot
	joined atomic.Int64 // how many of them play
	paused atomic.Bool
	stop   atomic.Bool
}

// gather has so many bots join, a few at once, or as many as the server takes. Each plays from
// then until the crowd is closed.
func gather(players int, join func(context.Context, *bot) error) (*crowd, error) {
	const atOnce, maxRefusals = 10, 3
	c := &crowd{bots: make([]*bot, players)}
	go c.play()
	for refusals := 0; c.players() < players && refusals < maxRefusals; {
		err := joinAll(c.bots[c.players():][:atOnce], join)
		switch {
		case err == nil:
			c.joined.Add(atOnce)
		case err.Error() == "the server is full" && c.players() > 0: // perhaps only until its set-ups are over
			refusals++
			time.Sleep(time.Second)
		default:
			c.close()
			return nil, fmt.Errorf("after %d players: %w", c.players(), err)
		}
	}
	return c, nil
}

// joinAll fills a group with bots that have all joined, or fails with the first error.
func joinAll(group []*bot, join func(context.Context, *bot) error) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	results := make(chan error)
	for i := range group {
		group[i] = new(bot)
		go func() { results <- join(ctx, group[i]) }()
	}
	for range group {
		err = cmp.Or(err, <-results)
		if err != nil {
			cancel()
		}
	}
	if err != nil {
		for _, b := range group {
			b.leave()
		}
	}
	return err
}

// leave gives up a bot's place in a room.
func (b *bot) leave() {
	if len(b.conns) > 0 {
		_ = b.conns[0].Write(context.Background(), websocket.MessageText, []byte(`{"verb":"leave"}`)) // it may have none
	}
	b.close()
}

func (c *crowd) players() int { return int(c.joined.Load()) }

// play sends each bot's input on every tick, spread over the tick as real players' are.
func (c *crowd) play() {
	const parts = 16
	var message []byte
	due := time.Now()
	for turn := 0; !c.stop.Load(); turn++ {
		due = due.Add(time.Second / tickRate / parts)
		time.Sleep(time.Until(due))
		for i := turn % parts; i < c.players() && !c.paused.Load(); i += parts {
			b := c.bots[i]
			message = b.input(message[:0], turn/parts+i)
			_ = b.conns[len(b.conns)-1].Write(context.Background(), websocket.MessageBinary, message) // its reader meets the fault too
		}
	}
}

// updates returns how many the bots have had in all. It fails if one has been dropped.
func (c *crowd) updates() (n int64, _ error) {
	for _, b := range c.bots[:c.players()] {
		if b.lost.Load() {
			return 0, errors.New("a bot was dropped")
		}
		n += b.updates.Load()
	}
	return n, nil
}

func (c *crowd) close() {
	c.stop.Store(true)
	for _, b := range c.bots[:c.players()] {
		b.close()
	}
}
