// Package gameplay has the parts that most games are made of, each a plain component
// with a small plugin of its own. [Plugin] uses them all.
//
//   - Harm and heal: [Health], [Team], [Damage], [Heal], [Hazard], [Respawn], [HealthBar].
//   - Shoot: [Weapon], [Projectile].
//   - Clean up: [Lifetime], [Bounded].
//   - Wait and animate: [Timer], [Tween], [Tweens].
//   - Let a player steer: [TopDown], [Platformer], [Facing].
//   - Move things to and fro: [Patrol], [Pacer].
//
// A player or an enemy is only a sum of these. Each literal works, with the
// defaults in its tags: see [ecs.WithDefaults]. Times are seconds, rounded to whole
// ticks, and all state is in the components. Using a plugin again does nothing.
package gameplay
