package asset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/internal/wire"
)

// Feed brings the values of a [Made] to one other machine: only those whose ids that machine
// has been told, since the rest may be secret. It is for one goroutine.
//
// Its changes are records of a kind and a name, as texts, and then 1 and the value's bytes as
// a text, or 0 for a value that has gone.
type Feed struct {
	made    *Made
	told    map[ID]bool
	sent    map[madeKey]madeValue
	version uint64 // of the store, when the changes were last taken
	stale   bool   // an id has been told since
}

// NewFeed returns the feed for a machine that has none of the values.
func (m *Made) NewFeed() *Feed {
	return &Feed{made: m, told: map[ID]bool{}, sent: map[madeKey]madeValue{}}
}

// Tell notes that the other machine is being given an id.
func (f *Feed) Tell(id ID) {
	if id != 0 && !f.told[id] {
		f.told[id] = true
		f.stale = true
	}
}

// AppendChanges appends what [Made.Receive] needs to catch up, which is mostly nothing.
func (f *Feed) AppendChanges(dst []byte) ([]byte, error) {
	version := f.made.store.Version()
	if !f.stale && version == f.version {
		return dst, nil
	}
	f.version = version
	values, kinds := f.made.contents()
	w := wire.Writer(dst)

	// What has gone.
	for _, key := range slices.SortedFunc(maps.Keys(f.sent), madeKey.compare) {
		if _, stays := values.find(key); !stays {
			w.Text(key.kind)
			w.Text(f.sent[key].name)
			w.Byte(0)
			delete(f.sent, key)
		}
	}

	// What is new. A value may need another, which takes one more pass.
	for f.stale = true; f.stale; {
		f.stale = false
		for _, v := range values.list {
			if old, has := f.sent[v.madeKey]; !f.told[v.id] || has && old.sum == v.sum {
				continue
			}
			data, err := kinds[v.kind].encode(v.entry)
			if err != nil {
				return dst, fmt.Errorf("the %s %q cannot be sent: %w", v.kind, v.name, err)
			}
			w.Text(v.kind)
			w.Text(v.name)
			w.Byte(1)
			w.Text(string(data))
			f.sent[v.madeKey] = v
			f.Tell(kinds[v.kind].needs(v.entry))
		}
	}
	return w, nil
}

// Receive takes in the changes of another machine's [Feed]. Its values come as if from
// [Cache.Declare]. Those of a kind that this store does not keep are passed over.
func (m *Made) Receive(changes []byte) error {
	_, kinds := m.contents()
	for r := (wire.Reader{Data: changes}); len(r.Data) > 0; {
		kind := r.Text()
		name := r.Text()
		gone := r.Below(2) == 0
		var data string
		if !gone {
			data = r.Text()
		}
		switch cache := kinds[kind]; {
		case r.Err != nil:
			return r.Err
		case cache == nil:
		case gone:
			cache.forget(IDOf(name))
		default:
			if err := cache.declare(name, []byte(data)); err != nil {
				return fmt.Errorf("the %s %.80q: %w", kind, name, err)
			}
		}
	}
	return nil
}

func (c *Cache[T]) needs(e any) ID {
	if c.codec.Needs == nil {
		return 0
	}
	return c.codec.Needs(e.(*entry[T]).value)
}

func (c *Cache[T]) declare(name string, data []byte) error {
	value, err := c.codec.Decode(data)
	if err == nil {
		c.Declare(name, value)
	}
	return err
}

func (c *Cache[T]) forget(id ID) {
	c.release(func(other ID, _ *entryState) bool { return other == id })
}
