// Package ecs stores entities and their components, and finds them fast.
//
// A component is a plain Go type. Entities with the same components share chunks,
// with one array for each component; a component registered as [Sparse] has a
// packed pool of its own. Start with [NewWorld]. Then:
//
//   - Spawn: [BundleOf], [PrefabsOf], [Spawn]. Despawn: [World.Despawn].
//   - Read, add and remove on one entity: [StoreOf], [ReaderOf].
//   - Loop: [QueryOf] by chunk, [NodesOf] by entity, [Query.Parallel] on all
//     cores; narrow with [With], [Without] and [Changed].
//   - Change many at once: [Bundle.SpawnN], [Bundle.SpawnEach], [Store.SetAll],
//     [Store.RemoveAll], [Query.DespawnAll].
//   - Share: [ResourceOf], [Provide], [SenderOf], [ReceiverOf], [RandOf].
//   - Relate and find: [TreeOf], [LabelsOf], [UUIDsOf], [Entity.OrNone].
//   - React: [OnAdd], [OnRemove], [OnDespawn].
//   - Give a component defaults: [WithDefaults].
//   - Work by name: [World.Components], [DynamicOf], [Define].
//   - Compare and go back: [World.Hash], [World.Snapshot], [World.Restore].
//   - Keep state in memory of your own: [Subsystem].
//   - Write a file format: [World.Export], [World.Import]. Or a scheduler: [Access].
//   - Watch and give back memory: [World.Stats], [World.Shrink].
//
// Package app runs systems over a world, in order and in parallel.
//
// # Structural changes
//
// Spawning, despawning, adding and removing move rows, so they never happen under
// a loop. Made through a handle of the world, one is applied at once, or when the
// outermost query or hook ends. Made through a handle of a system, it is applied
// at the next sync point. They keep their order, and one whose entity has died
// meanwhile does nothing. A pointer to a component is good until the next one.
package ecs
