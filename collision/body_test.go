package collision_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// hills returns tiles whose tops go up and down at several angles, from x = 0 to
// 16 times the number of rises. They are wedges on boxes, or bare segments.
func hills(segments, oneWay bool) (pieces []collision.Piece, width float32) {
	var x, y float32
	for _, rise := range []float32{0, 0, 16, 16, 0, 8, 8, -16, -16, 16, -8, 0, 0, -16, -8, 4, 4, 4, -12, 0, 0} {
		a, b := xy(x, y), xy(x+16, y-rise)
		if low := max(a.Y, b.Y); segments {
			pieces = append(pieces, collision.Piece{Corners: []geom.Vec2{a, b}, OneWay: oneWay})
		} else {
			pieces = append(pieces, collision.Piece{Box: rect(x, low, 16, 16)}, polygon(a, b, xy(a.X, low), xy(b.X, low)))
		}
		x, y = b.X, b.Y
	}
	return pieces, x
}

func TestBodyWalksOverHillsAtAnEvenSpeedAndNeverLeavesTheGround(t *testing.T) {
	for _, kind := range [][2]bool{{false, false}, {true, false}, {true, true}} {
		for _, speed := range []float32{7, 100, -100, 700, -700} {
			eachShape(t, func(s *stage, c collision.Collider) {
				pieces, width := hills(kind[0], kind[1])
				s.terrain(pieces...)
				e := s.walker(xy(width/2-(width/2-10)*speed/geom.Abs(speed), -8), c)
				s.step(1)
				for range int((width - 20) / geom.Abs(speed) / tick) {
					before := s.at(e)
					s.velocity(e).X = speed
					s.step(1)
					b, went := s.body(e), s.at(e).Sub(before)
					if !b.Grounded || b.WallLeft || b.WallRight || b.Impact != 0 || !near(went.X, speed*tick, 0.02) || geom.Abs(went.Y) > geom.Abs(went.X)+0.03 {
						s.Fatalf("%v at speed %v: went %v from %v: %+v", kind, speed, went, before, *b)
					}
				}
			})
		}
	}
}

func TestBodyStandsStillOnASlope(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		set(s, s.static(xy(1000, 0), collision.Collider{}), collision.NewPolygon(xy(-100, 70), xy(100, -70), xy(100, 70)))
		e := s.walker(xy(1003.3, -60), c)
		s.step(60)
		rest := s.at(e)
		for range 300 {
			if s.step(1); s.at(e) != rest || rest.X != 1003.3 || !near(s.body(e).FloorNormal.X/s.body(e).FloorNormal.Y, 0.7, 1e-4) {
				s.Fatalf("went from %v to %v: %+v", rest, s.at(e), *s.body(e))
			}
		}
	})
}

func TestSteepSlopeIsAWall(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		s.terrain(collision.Piece{Box: rect(-200, 0, 400, 16)}, polygon(xy(0, 0), xy(100, -200), xy(100, 0)))
		e := s.walker(xy(60, -170), c)
		for range 120 {
			s.velocity(e).X = 200
			s.step(1)
		}
		if b := s.body(e); !b.Grounded || !b.WallRight || s.at(e).Y != -8 || s.velocity(e).X != 0 {
			s.Fatalf("at %v: %+v", s.at(e), *b)
		}
		s.body(e).MaxSlope = float32(math.Atan(2))
		s.velocity(e).X = 60
		if s.step(30); !s.body(e).Grounded || s.at(e).Y > -60 {
			s.Errorf("with a higher MaxSlope, at %v", s.at(e))
		}
	})
}

func TestBodyWedgedBetweenSteepSlopesCanJump(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		s.terrain(polygon(xy(-50, -150), xy(0, 0)), polygon(xy(0, 0), xy(50, -150)))
		e := s.walker(xy(9, -120), c)
		s.step(90)
		for range 10 {
			if s.step(1); !s.body(e).Grounded || s.velocity(e).Y != 0 || !near(s.at(e).X, 0, 0.02) {
				s.Fatalf("at %v: %+v", s.at(e), *s.body(e))
			}
		}
	})
}

func TestJumpIsAsHighAtAnyTickRateAndEitherWayUp(t *testing.T) {
	for _, rate := range []int{30, 60, 240} {
		for _, down := range []float32{1, -1} {
			s := stageWith(t, app.Config{TickRate: rate, Workers: 1})
			s.static(xy(0, 16*down), collision.Box(100, 16))
			e := set(s, s.mover(xy(0, 0), xy(0, 0), collision.Box(16, 16)), collision.Body{Gravity: 900 * down})
			s.step(2)
			s.velocity(e).Y = -300 * down
			var top float32
			for s.step(1); !s.body(e).Grounded; s.step(1) {
				top = max(top, -s.at(e).Y*down)
			}
			if !near(top, 50, 0.01) || s.at(e).Y != 0 || !near(s.body(e).Impact, 300, 1) {
				t.Errorf("%d Hz: rose %v, landed at %v with %+v", rate, top, s.at(e), *s.body(e))
			}
		}
	}
}

func TestCeilingEndsAJumpAndMaxFallLimitsTheFall(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		block := s.wall(rect(-50, -30, 100, 10))
		e := set(s, s.mover(xy(0, 0), xy(30, -900), c), collision.Body{Gravity: 900, MaxFall: 100})
		s.step(1)
		if hit, _ := s.contacts.Find(e, block); !s.body(e).Ceiling || hit.Normal != xy(0, 1) || s.at(e) != xy(0.5, -12) || *s.velocity(e) != (motion.Velocity{X: 30}) {
			s.Fatalf("at %v, %v: %+v", s.at(e), *s.velocity(e), *s.body(e))
		}
		if s.step(60); s.velocity(e).Y != 100 || s.body(e).Ceiling {
			s.Errorf("falls at %v", *s.velocity(e))
		}
	})
}

func TestOneWayPlatformIsJumpedThroughStoodOnAndDroppedFrom(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		floor := s.wall(rect(-100, 8, 200, 10))
		shelf := s.static(xy(0, -24), collision.Collider{Size: xy(60, 16), OneWay: true})
		e := s.walker(xy(0, 0), c)
		for _, try := range []struct {
			speed float32
			drop  bool
			on    ecs.Entity
			y     float32
		}{{-250, false, floor, 0}, {-300, false, shelf, -40}, {0, true, floor, 0}, {0, true, floor, 0}} {
			s.velocity(e).Y, s.body(e).Drop = try.speed, try.drop
			if s.step(60); s.body(e).Floor != try.on || s.at(e) != xy(0, try.y) {
				s.Fatalf("%+v: at %v on %v", try, s.at(e), s.body(e).Floor)
			}
		}
	})
}

func TestStepsUpToTheGivenHeightAreWalkedOver(t *testing.T) {
	s := newStage(t)
	s.terrain(collision.Piece{Box: rect(-100, 8, 400, 9)}, collision.Piece{Box: rect(20, 4, 30, 9)}, collision.Piece{Box: rect(100, 3, 30, 9)})
	e := set(s, s.mover(xy(0, 0), xy(60, 0), collision.Box(16, 16)), collision.Body{Gravity: 900, Step: 4})
	for i := 1; i < 120; i++ {
		if s.step(1); !s.body(e).Grounded || !near(s.at(e).X, min(float32(i), 92), 0.05) {
			t.Fatalf("tick %d: at %v", i, s.at(e))
		}
	}
}

func TestBounceKeepsItsShareAndComesToRest(t *testing.T) {
	for _, bounce := range []float32{1, 0.5} {
		s := newStage(t)
		s.wall(rect(-50, 4, 100, 10))
		e := set(s, s.mover(xy(0, -200), xy(0, 0), collision.Circle(4)), collision.Body{Gravity: 900, Bounce: bounce})
		want, peaks := float32(200), 0
		for range 2000 {
			rising := s.velocity(e).Y < 0
			if s.step(1); rising && s.velocity(e).Y >= 0 {
				want, peaks = want*bounce*bounce, peaks+1
				if !near(-s.at(e).Y, want, 0.1+want/100) {
					t.Fatalf("bounce %v: peak %d is %v, want %v", bounce, peaks, -s.at(e).Y, want)
				}
			}
		}
		if peaks < 4 || s.body(e).Grounded != (bounce < 1) {
			t.Errorf("bounce %v: %d peaks, %+v", bounce, peaks, *s.body(e))
		}
	}
}

func TestBallWithoutGravityKeepsItsSpeedAndItsAngle(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		for i := float32(0); i < 10; i++ {
			for _, at := range []geom.Vec2{xy(i*16, -16), xy(i*16, 160), xy(-16, i*16), xy(160, i*16)} {
				s.wall(geom.RectAt(at, xy(16, 16)))
			}
		}
		e := set(s, s.mover(xy(80, 80), xy(3100, 1700), c), collision.Body{Bounce: 1})
		for range 500 {
			if s.step(1); geom.Abs(s.velocity(e).X) != 3100 || geom.Abs(s.velocity(e).Y) != 1700 || !rect(7.9, 7.9, 144.2, 144.2).Contains(s.at(e)) {
				s.Fatalf("at %v, %v", s.at(e), *s.velocity(e))
			}
		}
	})
}

func TestBodyPressedIntoACornerRests(t *testing.T) {
	for _, depth := range []float32{20, 100, 400} {
		eachShape(t, func(s *stage, c collision.Collider) {
			s.terrain(polygon(xy(-depth, -100), xy(0, 0)), polygon(xy(0, 0), xy(-depth, 100)))
			e := set(s, s.mover(xy(-200, 10), xy(0, 0), c), collision.Body{})
			var rest geom.Vec2
			for i := range 400 {
				*s.velocity(e), rest = motion.Velocity{X: 400}, s.at(e)
				if s.step(1); i > 350 && (s.at(e).Sub(rest).Len() > 1e-4 || s.at(e).X > -7) {
					s.Fatalf("depth %v: went from %v to %v", depth, rest, s.at(e))
				}
			}
		})
	}
}

func TestRisingPlatformCatchesAFallingBody(t *testing.T) {
	for y := float32(100); y < 130; y += 1.7 {
		s := newStage(t)
		lift := set(s, s.mover(xy(0, y), xy(0, -1500), collision.Collider{Size: xy(50, 1), OneWay: true}), collision.Solid{})
		e := s.walker(xy(0, 0), collision.Box(4, 4))
		if s.step(20); s.body(e).Floor != lift {
			t.Fatalf("from %v: the lift is at %v, and the body at %v", y, s.at(lift), s.at(e))
		}
	}
}

func TestSolidPushesABodyUpASlopeAndCrushesItOnAWall(t *testing.T) {
	s := newStage(t)
	s.terrain(collision.Piece{Box: rect(-100, 8, 300, 9)}, polygon(xy(20, 8), xy(60, -22), xy(60, 8)),
		collision.Piece{Box: rect(60, -22, 100, 30)}, collision.Piece{Box: rect(100, -100, 1, 100)})
	ram := set(s, s.mover(xy(-40, -30), xy(120, 0), collision.Box(40, 70)), collision.Solid{})
	e := s.walker(xy(0, 0), collision.Box(16, 16))
	for range 58 {
		s.step(1)
		front := s.at(ram).X + 28
		if b := s.body(e); !near(s.at(e).X, geom.Clamp(front, 0, 92), 0.02) || b.Crushed != (front > 92.1) || !b.Grounded {
			t.Fatalf("pushed to %v, at %v: %+v", front, s.at(e), *b)
		}
	}
}

func TestTeleportedSolidLeavesItsRiderBehind(t *testing.T) {
	s := newStage(t)
	lift := set(s, s.static(xy(0, 10), collision.Box(48, 4)), collision.Solid{})
	e := s.walker(xy(0, 0), collision.Box(16, 16))
	s.step(2)
	set(s, lift, motion.Position{X: 20, Y: 10})
	ecs.SenderOf[motion.Teleported](s.w).Send(motion.Teleported{Entity: lift})
	if s.step(1); s.at(e) != xy(0, 0) {
		t.Errorf("at %v", s.at(e))
	}
}

func TestCratesStackRideALiftAndBlockEachOther(t *testing.T) {
	s := newStage(t)
	var stack []ecs.Entity
	for i := range 20 {
		stack = append(stack, set(s, s.walker(xy(0, float32(i-20)*20), collision.Box(16, 16)), collision.Solid{}))
	}
	lift := set(s, s.mover(xy(0, 10), xy(0, 0), collision.Box(400, 4)), collision.Solid{})
	slider := set(s, s.walker(xy(100, 0), collision.Box(16, 16)), collision.Solid{})
	s.velocity(slider).X = -100
	s.step(120)
	for i := range 100 {
		set(s, lift, motion.Velocity(geom.Heading(float32(i)/10).Scale(100)))
		s.step(1)
		for j, e := range append(stack, slider) {
			want := xy(0, float32(j-19)*16-10)
			if e == slider {
				want = xy(16, -10)
			}
			if on := s.at(e).Sub(s.at(lift)); on.Sub(want).Len() > 0.01 || !s.body(e).Grounded || s.body(e).Crushed {
				t.Fatalf("tick %d: crate %d is %v from the lift, want %v: %+v", i, j, on, want, *s.body(e))
			}
		}
	}
}

func TestBodyIsStoppedOnlyByWhatItMeets(t *testing.T) {
	s := newStage(t)
	s.static(xy(20, 0), collision.Box(4, 40).On(2, 0))
	s.static(xy(40, 0), collision.Box(4, 40).On(0, 8))
	s.static(xy(60, 0), collision.Collider{Size: xy(4, 40), Sensor: true})
	s.mover(xy(80, 0), xy(0, 0), collision.Box(4, 40))
	s.static(xy(100, 0), collision.Box(4, 40))
	e := set(s, s.mover(xy(0, 0), xy(120, 0), collision.Box(4, 4).On(4, ^collision.Layers(2))), collision.Body{})
	began := 0
	for range 60 {
		s.step(1)
		began += len(s.began)
	}
	if s.at(e).X != 96 || began != 3 {
		t.Errorf("at %v after %d contacts", s.at(e), began)
	}
}

func TestEntityGoesBackToPlainMotionWithoutItsBody(t *testing.T) {
	s := newStage(t)
	e := set(s, s.static(xy(0, 0), collision.Box(2, 2)), collision.Body{})
	s.step(1)
	s.velocity(e).X = 60
	for i, change := range []func(){
		func() {},
		func() { ecs.StoreOf[collision.Collider](s.w).Remove(e) },
		func() { ecs.StoreOf[collision.Body](s.w).Remove(e) },
	} {
		change()
		if s.step(1); !near(s.at(e).X, float32(i+1), 1e-5) {
			t.Fatalf("after change %d, at %v", i, s.at(e))
		}
	}
}

func TestAdvanceGivesTheBitsOfTheSystem(t *testing.T) {
	eachShape(t, func(s *stage, c collision.Collider) {
		pieces, _ := hills(false, false)
		s.terrain(pieces...)
		e := s.walker(xy(10, -30), c)
		s.space.Refresh()
		m := collision.Mover{Entity: e, Collider: c, Body: *s.body(e), Position: s.at(e)}
		for i := range 200 {
			if m.Velocity.X = 90; i%50 == 30 {
				m.Velocity.Y = -200
			}
			set(s, e, motion.Velocity(m.Velocity))
			s.space.Advance(&m, tick)
			if s.step(1); m.Position != s.at(e) || m.Body != *s.body(e) || m.Velocity != geom.Vec2(*s.velocity(e)) {
				s.Fatalf("tick %d: %+v, but the entity is at %v", i, m, s.at(e))
			}
		}
	})
}
