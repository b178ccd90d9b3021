package gameplay_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func TestDamageAndHealingStayWithinTheLimits(t *testing.T) {
	r := newRig(t, gameplay.HealthPlugin)
	e, damaged, healed := r.spawn(gameplay.Health{Max: 10}), heard[gameplay.Damaged](r), heard[gameplay.Healed](r)
	for _, amount := range []float32{3, -5, float32(math.NaN())} {
		send(r, gameplay.Damage{Target: e, Amount: amount})
		send(r, gameplay.Damage{Amount: amount})
	}
	r.run(1)
	r.want("left", r.health(e), 7)
	r.want("events", damaged(), []gameplay.Damaged{{Entity: e, Amount: 3}})
	send(r, gameplay.Heal{Target: e, Amount: 50})
	send(r, gameplay.Heal{Target: e, Amount: 1})
	r.run(1)
	r.want("events", healed(), []gameplay.Healed{{Entity: e, Amount: 3}})
}

func TestAnEntityDiesOnceAndStaysATickToBeLookedAt(t *testing.T) {
	r := newRig(t, gameplay.HealthPlugin)
	e, killer, died := r.spawn(at(3, 4), gameplay.Health{}, gameplay.Team{Name: "red"}), r.spawn(), heard[gameplay.Died](r)
	lingerer, corpse := r.spawn(gameplay.Health{Linger: 0.5}), r.spawn(gameplay.Health{Linger: -1})
	for range 2 {
		send(r, gameplay.Damage{Target: e, Source: killer, Amount: 5})
	}
	r.run(1)
	r.want("events", died(), []gameplay.Died{{Entity: e, Killer: killer, Team: "red", At: vec(3, 4), Final: true}})
	send(r, gameplay.Heal{Target: e, Amount: 1})
	r.want("ticks to go", r.until(func() bool { return !r.World().Alive(e) }), 1)
	get[gameplay.Health](r, lingerer).Current, get[gameplay.Health](r, corpse).Current = 0, 0
	r.want("ticks to linger", r.until(func() bool { return !r.World().Alive(lingerer) }), 31)
	r.want("deaths", len(died()), 2)
	get[gameplay.Health](r, corpse).Current = 1
	r.run(1)
	r.want("dead", get[gameplay.Health](r, corpse).Dead, false)
}

func TestATeamIsSparedUnlessFriendlyFireIsOn(t *testing.T) {
	r := newRig(t, gameplay.HealthPlugin)
	red := gameplay.Team{Name: "red"}
	e, friend, loner := r.spawn(gameplay.Health{Max: 100}, red), r.spawn(red), r.spawn(gameplay.Health{Max: 100})
	for _, want := range []float32{88, 73} {
		send(r, gameplay.Damage{Target: e, Source: friend, Amount: 1})
		send(r, gameplay.Damage{Target: e, Team: "red", Amount: 2})
		send(r, gameplay.Damage{Target: e, Team: "blue", Amount: 4})
		send(r, gameplay.Damage{Target: e, Source: loner, Amount: 8})
		send(r, gameplay.Damage{Target: loner, Amount: 1})
		r.run(1)
		r.want("left", r.health(e), want)
		ecs.ResourceOf[gameplay.FriendlyFire](r.World()).On = true
	}
	r.want("the loner", r.health(loner), 98)
}

func TestAHazardHarmsAsOftenAsGraceAndItsIntervalAllow(t *testing.T) {
	r := newRig(t)
	box := collision.Box(10, 10)
	r.spawn(box, gameplay.Hazard{Damage: 2}, gameplay.Team{Name: "monsters"})
	r.spawn(at(100, 0), box, gameplay.Hazard{Interval: 0.25})
	hero := r.spawn(box, motion.Velocity{}, gameplay.Health{Max: 100, Grace: 0.5, Blinks: true}, render.Sprite{})
	friend := r.spawn(box, motion.Velocity{}, gameplay.Health{Max: 100}, gameplay.Team{Name: "monsters"})
	first := r.spawn(at(100, 0), box, motion.Velocity{}, gameplay.Health{Max: 100})
	second := r.spawn(at(100, 0), box, motion.Velocity{}, gameplay.Health{Max: 100})
	hidden := 0
	for range 120 {
		if r.run(1); get[render.Sprite](r, hero).Hidden {
			hidden++
		}
	}
	r.want("left", []float32{r.health(hero), r.health(friend), r.health(first), r.health(second)}, "[92 100 92 92]")
	get[motion.Position](r, hero).X = 50
	r.run(30)
	r.want("it blinked, and is shown", []bool{hidden > 40 && hidden < 80, get[render.Sprite](r, hero).Hidden}, "[true false]")
}

func TestAHeroWhoFallsOffTheMapRespawnsUntilItsLivesRunOut(t *testing.T) {
	r := newRig(t)
	r.loadMap(10, 10)
	hero := r.spawn(at(50, 50), collision.Box(8, 8), gameplay.Platformer{}, gameplay.Bounded{},
		gameplay.Health{Max: 3}, gameplay.Respawn{Delay: 0.5, Grace: 5, Lives: 2})
	died, respawned, teleported := heard[gameplay.Died](r), heard[gameplay.Respawned](r), heard[motion.Teleported](r)
	r.until(func() bool { return get[gameplay.Health](r, hero).Dead })
	r.want("final", died()[0].Final, false)
	r.want("ticks dead", r.until(func() bool { return len(respawned()) > 0 }), 31)
	r.near("place", r.at(hero), vec(50, 50), 1)
	r.want("health and teleports", []any{r.health(hero), len(teleported())}, "[3 1]")
	r.until(func() bool { return !r.World().Alive(hero) })
	r.want("final", died()[0].Final, true)
}

// loadMap spawns an empty map of cells of 16.
func (r *rig) loadMap(columns, rows int) {
	source := &tiled.Map{Grid: tiled.Grid{Width: 16, Height: 16}}
	source.Area.Max.X, source.Area.Max.Y = columns, rows
	tilemap.Maps(ecs.ResourceOf[asset.Store](r.World())).Put("map", tilemap.NewMap(source))
	simtest.Must(r.t, r.Use(tilemap.Plugin))
	_, err := tilemap.Spawn(r.World(), "map", tilemap.SpawnOptions{})
	simtest.Must(r.t, err)
}

func TestWhatLeavesTheMapIsDespawnedOrKept(t *testing.T) {
	r := newRig(t)
	lost := r.spawn(at(80, 80), motion.Velocity{X: 600}, gameplay.Bounded{Margin: 25})
	r.run(30)
	r.want("alive with no map", r.World().Alive(lost), true)
	r.loadMap(10, 10)
	*get[motion.Position](r, lost) = at(80, 80)
	kept := r.spawn(at(80, 80), motion.Velocity{X: -600, Y: 60}, gameplay.Bounded{Keep: true, Margin: -5})
	high := r.spawn(at(80, 80), motion.Velocity{Y: -600}, gameplay.Bounded{OpenTop: true})
	own := r.spawn(at(80, 80), gameplay.Bounded{Area: geom.Rect{Max: vec(9, 9)}})
	r.want("ticks to leave", r.until(func() bool { return !r.World().Alive(lost) }), 11)
	r.near("kept", r.at(kept), vec(5, 91), 0.01)
	r.want("its velocity", r.velocity(kept), vec(0, 60))
	r.want("alive", []bool{r.World().Alive(high), r.World().Alive(own)}, "[true false]")
}

func TestAShotPassesFriendsAndSensorsAndHarmsOneEnemy(t *testing.T) {
	for _, speed := range []float32{200, 60000} {
		for _, moving := range []bool{false, true} {
			r := newRig(t)
			unit := func(x float32, team string) ecs.Entity {
				e := r.spawn(at(x, 0), collision.Box(10, 10), gameplay.Health{Max: 10}, gameplay.Team{Name: team})
				if moving {
					ecs.StoreOf[motion.Velocity](r.World()).Set(e, motion.Velocity{})
				}
				return e
			}
			far, twin, enemy, friend, gun := unit(110, "red"), unit(91, "red"), unit(90, "red"), unit(30, "blue"), unit(0, "blue")
			r.spawn(at(60, 0), collision.Collider{Radius: 5, Sensor: true})
			ecs.StoreOf[gameplay.Weapon](r.World()).Set(gun, gameplay.Weapon{Trigger: true, Speed: speed, Damage: 3})
			impacts := heard[gameplay.Impact](r)
			r.run(60)
			r.want("left", []float32{r.health(gun), r.health(friend), r.health(enemy), r.health(twin), r.health(far)}, "[10 10 7 10 10]")
			if hits := impacts(); len(hits) != 1 || hits[0].Owner != gun || r.World().Alive(hits[0].Projectile) {
				t.Fatalf("the impacts are %v", hits)
			} else {
				r.near("the impact", hits[0].At, vec(83, 0), 0.1)
			}
		}
	}
}

func TestAPiercingShotHarmsEachOnceAndStopsAtAWall(t *testing.T) {
	r := newRig(t)
	var units []ecs.Entity
	for _, x := range []float32{20, 50, 80, 140} {
		units = append(units, r.spawn(at(x, 0), collision.Collider{Radius: 12, Sensor: x == 20}, gameplay.Health{Max: 10}))
	}
	ecs.StoreOf[motion.Velocity](r.World()).Set(units[1], motion.Velocity{})
	r.spawn(at(110, 0), collision.Box(0.5, 50))
	r.spawn(gameplay.Projectile{Pierce: 1}, motion.Velocity{X: 100})
	r.spawn(gameplay.Projectile{Pierce: 9, Damage: 2}, motion.Velocity{X: 100})
	r.run(120)
	r.want("left", []float32{r.health(units[0]), r.health(units[1]), r.health(units[2]), r.health(units[3])}, "[7 7 8 10]")
	r.want("entities", r.World().Len(), 5)
}

func TestAWeaponFiresAtItsRateOnAnActionOrByItself(t *testing.T) {
	r := newRig(t)
	fired := heard[gameplay.Fired](r)
	gun := r.spawn(gameplay.Weapon{Action: "jump", Interval: 0.1, Life: 0.5})
	r.run(30)
	r.want("shots at rest", len(fired()), 0)
	r.jump = true
	r.run(60)
	r.want("shots, and those still flying", []int{len(fired()), r.World().Len() - 1}, "[10 4]")
	*get[gameplay.Weapon](r, gun) = gameplay.Weapon{Auto: true}
	r.run(60)
	r.want("automatic shots", len(fired()), 4)
	*get[gameplay.Weapon](r, gun) = gameplay.Weapon{Action: "jmup"}
	r.fails(`no action is named "jmup" (did you mean "jump"?)`)
	*get[gameplay.Weapon](r, gun) = gameplay.Weapon{Auto: true, Prefab: "rocket"}
	r.fails(`the weapon of entity 0v1: no prefab is named "rocket"`)
}

func TestAWeaponAims(t *testing.T) {
	r := newRig(t)
	fired, red := heard[gameplay.Fired](r), gameplay.Team{Name: "red"}
	far := r.spawn(at(0, -90), red)
	r.spawn(at(-30, 40), red)
	r.spawn(at(9, 0), red, gameplay.Health{Dead: true, Linger: -1, Current: -1})
	for name, c := range map[string]struct {
		weapon gameplay.Weapon
		also   any
		want   geom.Vec2
	}{
		"direction": {gameplay.Weapon{Direction: vec(0, 9)}, gameplay.Facing{}, vec(0, 1)},
		"facing":    {gameplay.Weapon{}, gameplay.Facing{Direction: vec(-1, 0)}, vec(-1, 0)},
		"rotation":  {gameplay.Weapon{}, motion.Rotation{Angle: math.Pi / 2}, vec(0, 1)},
		"velocity":  {gameplay.Weapon{}, motion.Velocity{Y: -5}, vec(0, -1)},
		"target":    {gameplay.Weapon{Target: far}, red, vec(0, -1)},
		"seeks":     {gameplay.Weapon{Seeks: "red"}, red, vec(-0.6, 0.8)},
		"too far":   {gameplay.Weapon{Seeks: "red", Range: 49}, red, vec(0, 0)},
		"dead":      {gameplay.Weapon{}, gameplay.Health{Dead: true, Current: -1}, vec(0, 0)},
	} {
		c.weapon.Trigger = true
		gun := r.spawn(c.weapon, c.also)
		r.run(1)
		r.near(name, append(fired(), gameplay.Fired{})[0].Direction, c.want, 1e-5)
		r.World().Despawn(gun)
	}
}

func TestATurretFiresAFanOfItsPrefabForItsParent(t *testing.T) {
	r := newRig(t)
	type rocket struct {
		Projectile gameplay.Projectile
		Rotation   motion.Rotation
		Lifetime   gameplay.Lifetime
	}
	ecs.DefinePrefab(r.World(), "rocket", rocket{Projectile: gameplay.Projectile{Damage: 9}, Lifetime: gameplay.Lifetime{Seconds: 1}})
	tank := r.spawn(gameplay.Team{Name: "red"}, motion.Velocity{X: 40})
	turret := r.spawn(gameplay.Weapon{Prefab: "rocket", Trigger: true, Count: 3, Spread: math.Pi / 2, Speed: 60, Inherit: 0.5, Muzzle: 10})
	ecs.TreeOf(r.World()).Attach(turret, tank)
	fired := heard[gameplay.Fired](r)
	r.run(1)
	shots := fired()
	for i, want := range []geom.Vec2{vec(20, -60), vec(80, 0), vec(20, 60)} {
		r.near("velocity", r.velocity(shots[i].Shot), want, 1e-3)
	}
	last := shots[2].Shot
	r.near("place", r.at(last), vec(1.0/3, 11), 1e-3)
	r.near("angle", geom.Heading(get[motion.Rotation](r, last).Angle), vec(0, 1), 1e-5)
	r.want("projectile", *get[gameplay.Projectile](r, last), ecs.WithDefaults(gameplay.Projectile{Damage: 9, Owner: tank, Team: "red"}))
	r.want("ticks of life left", r.until(func() bool { return !r.World().Alive(last) }), 59)
}

func TestAHealthBarShowsWhatIsLeftInItsColour(t *testing.T) {
	r := newRig(t)
	sprite := render.Sprite{Src: geom.Rect{Max: vec(10, 20)}, Tint: 0x0000ffff}
	for i, left := range []float32{100, 50, 10} {
		r.spawn(at(float32(30+50*i), 50), sprite, gameplay.Health{Max: 100, Current: left}, gameplay.HealthBar{Size: vec(42, 4)})
	}
	r.spawn(at(30, 90), gameplay.Health{}, gameplay.HealthBar{HideFull: true})
	r.spawn(at(-999, 0), gameplay.Health{}, gameplay.HealthBar{Screen: true})
	picture, err := render.Screenshot(r.App)
	simtest.Must(t, err)
	widths := map[draw.Color]int{}
	for x := range 200 {
		for _, y := range []int{6, 36, 78} {
			widths[draw.ColorOf(picture.At(x, y))]++
		}
	}
	r.want("widths", []int{widths[0x4cd964ff], widths[0xf7c531ff], widths[0xe5383bff]}, []int{40 + 22, 20, 4})
}

func TestAChildsWeaponAimsAsItsOwnerUnlessItHasAWayOfItsOwn(t *testing.T) {
	r := newRig(t)
	knight := r.spawn(gameplay.Team{Name: "red"}, gameplay.Facing{Direction: vec(0, -1)})
	ecs.TreeOf(r.World()).Attach(r.spawn(gameplay.Weapon{Trigger: true}), knight)
	ecs.TreeOf(r.World()).Attach(r.spawn(gameplay.Weapon{Trigger: true}, motion.Rotation{Angle: math.Pi}), knight)
	fired := heard[gameplay.Fired](r)
	r.run(1)
	shots := fired()
	r.near("the two ways", shots[0].Direction.Add(shots[1].Direction), vec(-1, -1), 1e-5)
}
