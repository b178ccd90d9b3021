package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/shoal/shoal/server"
)

func (d *Directory) askSubject(key string) string { return "shoal." + d.game + ".ask." + key }

func (d *Directory) missSubject() string { return "shoal." + d.game + ".miss" }

// listen subscribes to what other servers send. NATS's client does so again after each loss.
func (d *Directory) listen() error {
	if _, err := d.conn.Subscribe(d.askSubject(d.own.key()), d.answer); err != nil {
		return err
	}
	_, err := d.conn.Subscribe(d.missSubject(), func(m *nats.Msg) {
		if from, err := netip.ParsePrefix(string(m.Data)); err == nil {
			d.host.CountMiss(from)
		}
	})
	return err
}

// checkAlone fails if another server answers for this one's address.
func (d *Directory) checkAlone() error {
	if offer := d.request(d.ctx, d.own.key(), []byte("{}")); offer.Server != "" {
		return fmt.Errorf("another server advertises %s: give each its own address with --advertise", d.own.Server)
	}
	return nil
}

func (d *Directory) answer(m *nats.Msg) {
	var wish server.Wish
	if json.Unmarshal(m.Data, &wish) != nil {
		return
	}
	offer := d.host.Offer(wish)
	for {
		data, _ := json.Marshal(offer) // its one float is finite
		if int64(len(data)) <= d.conn.MaxPayload() || len(offer.Rooms) == 0 {
			_ = m.Respond(data) // the other goes on without it
			return
		}
		offer.Rooms = offer.Rooms[:len(offer.Rooms)/2]
	}
}

// request returns a server's offer, or a zero one. If the server's connection has closed, NATS
// says so at once.
func (d *Directory) request(ctx context.Context, key string, wish []byte) server.Offer {
	ctx, cancel := context.WithTimeout(ctx, d.renewEvery())
	defer cancel()
	var offer server.Offer
	reply, err := d.conn.RequestWithContext(ctx, d.askSubject(key), wish)
	if err != nil || json.Unmarshal(reply.Data, &offer) != nil {
		return server.Offer{}
	}
	return offer
}

// Ask is [server.Directory.Ask]. While NATS is lost, a server has only its own offer.
func (d *Directory) Ask(ctx context.Context, wish server.Wish) []server.Offer {
	var others []string
	if s := d.session.Load(); s != nil {
		others = slices.DeleteFunc(s.living(d.options.Lease), func(key string) bool { return key == d.own.key() })
	}
	data, _ := json.Marshal(wish) // strings, integers and booleans cannot fail
	offers := make([]server.Offer, len(others))
	var asking sync.WaitGroup
	for i, key := range others {
		asking.Go(func() { offers[i] = d.request(ctx, key, data) })
	}
	asking.Wait()
	offers = slices.DeleteFunc(offers, func(o server.Offer) bool { return o.Server == "" })
	return append(offers, d.host.Offer(wish))
}

// ShareMiss is [server.Directory.ShareMiss].
func (d *Directory) ShareMiss(_ server.Host, from netip.Prefix) {
	_ = d.conn.Publish(d.missSubject(), []byte(from.String())) // while NATS is lost, no server finds another's rooms
}
