package bind

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func newCodec(t *testing.T) *Codec {
	c, err := NewCodec(ecs.NewWorld(), lib.Options{}, vm.Config{})
	if err != nil {
		t.Fatal(err)
	}
	c.VM.SetBudget(1_000_000)
	return c
}

func TestAnIndexPastTheLimitIsAnErrorAndNotAnotherEntity(t *testing.T) {
	c := newCodec(t)
	last := ecs.EntityFromBits(1<<32 | 16_777_214)
	if got, _ := c.EntityOf(Entity(last)); got != last {
		t.Errorf("%v came back as %v", last, got)
	}
	for _, index := range []uint64{16_777_215, 1 << 24, 1<<32 - 1} {
		err := c.VM.Protect(func() { Entity(ecs.EntityFromBits(1<<32 | index)) })
		if err == nil || !strings.Contains(err.Error(), "16,777,215 entities") {
			t.Errorf("index %d gave %v", index, err)
		}
	}
}

func TestADeadHandleOrViewNeverStandsForALaterEntity(t *testing.T) {
	c := newCodec(t)
	blanks := ecs.BundleOf[struct{}](c.World)
	first := blanks.Spawn(struct{}{})
	_, view := vm.View(1, pack(first)).View()
	e := first
	for range 2*maxGeneration + 10 {
		c.World.Despawn(e)
		e = blanks.Spawn(struct{}{})
		if got := c.unpack(view, vm.ViewBits); got != first {
			t.Fatalf("a view of %v has become one of %v", first, got)
		}
		if _, bits := vm.View(1, pack(e)).View(); bits != Entity(e).Entity() {
			t.Fatalf("%v does not fit in a view", e)
		}
	}
	if e.Index() != 2 {
		t.Errorf("the last entity is %v, want one of the third index", e)
	}
}

func TestAnOldEntityOfALargeGenerationIsItselfAndNotNobody(t *testing.T) {
	w := ecs.NewWorld()
	blanks := ecs.BundleOf[struct{}](w)
	var before ecs.Entity
	e := blanks.Spawn(struct{}{})
	for e.Bits()>>32 < 1<<(vm.EntityBits-indexBits) {
		before = e
		w.Despawn(e)
		e = blanks.Spawn(struct{}{})
	}
	c, err := NewCodec(w, lib.Options{}, vm.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for v, want := range map[vm.Value]ecs.Entity{Entity(e): e, Entity(before): before, Nobody(): {}} {
		if got, _ := c.EntityOf(v); got != want || Entity(e) == Nobody() {
			t.Errorf("%v came back as %v", want, got)
		}
	}
	if _, bits := vm.View(1, pack(e)).View(); c.unpack(bits, vm.ViewBits) != e {
		t.Errorf("a view of %v is of %v", e, c.unpack(bits, vm.ViewBits))
	}
}
