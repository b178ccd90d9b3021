package ecs

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/jobs"
)

// World holds entities, their components, resources and queued events. Worlds
// share nothing. One goroutine may use a world at a time; [Query.Parallel] and
// the scheduler of package app are the ways to use more.
type World struct {
	root    scope
	systems []*Access
	records []record // by entity index; longer than ids.issued
	ids     idSource

	chunks        []*chunk // by number; 0 is empty, and of no archetype
	spareChunks   []*chunk // given back by Shrink
	chunkEpoch    int      // counts the times that chunks lost their numbers
	layoutVersion uint64   // counts the times that an archetype gained or lost chunks
	archetypes    []*archetype
	bySignature   map[string]*archetype

	components   []*component // in name order
	byType       map[reflect.Type]*component
	pools        []*component
	watchedPools []*component // those whose members are despawned one at a time: families, and any with OnRemove hooks
	despawnHooks []func(Entity)
	spawning     []componentValue // scratch for SpawnFrom
	bare         *archetype       // of no components, once SpawnFrom has needed it
	despawning   []Entity         // scratch for despawnFamily
	shrinking    *archetype       // the last that lost an entity to Despawn
	holes        [maxBatch]hole   // scratch for removing a batch

	resources []*resource        // in name order
	channels  []channel          // in name order
	streams   []*stream          // in name order
	prefabs   map[string]*prefab // those defined outside ticks; see stored_prefab.go for the rest
	unpacked  unpackedPrefabs

	kept    keptLists
	convert func(reflect.Value, reflect.Type) (reflect.Value, error) // see Contents.Convert

	families, labelled, identified *component // nil until used
	labels                         labelIndex // an index of labelled
	spareLinks                     [][]labelLink
	uuids                          map[UUID]Entity // an index of identified

	usage usageTracker

	chunkRows  int
	seed       uint64
	jobs       *jobs.Pool
	restores   uint64     // see Restores
	guarded    bool       // systems are running side by side
	muted      bool       // events are dropped
	ticking    bool       // see SetTicking
	versionsMu sync.Mutex // for queries that fold dirty marks into versions
	hasher     schema.Hasher
	cloner     schema.Cloner
	parts      []HashPart // scratch for Hash
}

// WorldOption configures [NewWorld].
type WorldOption struct{ apply func(*World) }

// ChunkRows sets how many entities a chunk holds at most: from 1 to 4,096, the
// default. Smaller chunks iterate more slowly, but track changes and share out
// work more finely. Worlds hash alike only if they agree on it.
func ChunkRows(n int) WorldOption {
	if n < 1 || n > maxRows {
		panic(fmt.Sprintf("ecs: ChunkRows(%d) is out of range: choose from 1 to %d", n, maxRows))
	}
	return WorldOption{func(w *World) { w.chunkRows = n }}
}

// Seed sets the seed of the world's random numbers and UUIDs. The default is 0.
func Seed(seed uint64) WorldOption { return WorldOption{func(w *World) { w.seed = seed }} }

// Jobs gives [Query.Parallel] its workers. Without it, chunks run in turn.
func Jobs(pool *jobs.Pool) WorldOption { return WorldOption{func(w *World) { w.jobs = pool }} }

// NewWorld returns an empty world.
func NewWorld(options ...WorldOption) *World {
	w := &World{
		chunks:      []*chunk{{}},
		bySignature: map[string]*archetype{},
		byType:      map[reflect.Type]*component{},
		prefabs:     map[string]*prefab{},
		uuids:       map[UUID]Entity{},
		chunkRows:   maxRows,
		ids:         idSource{retireAt: lastGeneration},
	}
	w.root.init(w, "")
	for _, o := range options {
		o.apply(w)
	}
	w.root.stream = w.stream("")
	return w
}

func (w *World) scope() *scope { return &w.root }

// Jobs returns the world's workers. It may be nil, which is a pool of one.
func (w *World) Jobs() *jobs.Pool { return w.jobs }

// Len returns the number of living entities. It takes a step for each archetype.
func (w *World) Len() (n int) {
	for _, a := range w.archetypes {
		n += a.len()
	}
	return n
}

// Alive reports whether e has been spawned and not despawned.
func (w *World) Alive(e Entity) bool { return isAlive(w.records, e) }

// Recover ends the queries that a panic left open, and applies the changes that
// were waiting for them. Only code that recovers from a panic in a hook or in the
// body of a query needs it; package app calls it for systems.
func (w *World) Recover() {
	w.root.deferDepth = 0
	w.flush(&w.root)
}

// Shrink gives back the memory that chunks and pools keep for entities to come.
// Nothing else ever does. It panics inside a query or a system.
func (w *World) Shrink() {
	w.mustBeIdle("Shrink")
	for _, a := range w.archetypes {
		a.shrink()
	}
	for _, c := range w.pools {
		c.resizePool(len(c.members))
	}
	w.ids.free = append([]Entity(nil), w.ids.free...)
	w.root.commandList = commandList{}
	w.despawning = nil
	w.chunkEpoch++
	w.layoutVersion++
}

// mustBeIdle panics unless nothing is iterating or running beside the caller.
func (w *World) mustBeIdle(call string) {
	if w.root.deferDepth != 0 {
		panic("ecs: World." + call + " was called inside a query, hook or system: " +
			"call it between them, or from a system that asked for the whole world")
	}
}
