package ecs_test

import (
	"testing"

	"github.com/shoal/shoal/ecs"
)

func TestAResourceStartsWithItsDefaultsAndKeepsAZero(t *testing.T) {
	type mixer struct {
		Volume float32 `default:"0.8"`
	}
	w := ecs.NewWorld()
	var before, silent ecs.Snapshot
	w.Snapshot(&before)
	hash := w.Hash()
	m := ecs.ResourceOf[mixer](w)
	if m.Volume != 0.8 || w.Hash() != hash {
		t.Errorf("it starts as %v, or asking for it changed the hash", m.Volume)
	}
	m.Volume = 0
	w.Snapshot(&silent)
	if w.Hash() == hash {
		t.Error("the hash misses a zero")
	}
	w.Restore(&before)
	if m.Volume != 0.8 {
		t.Errorf("from before it was asked for, it is %v", m.Volume)
	}
	w.Restore(&silent)
	if m.Volume != 0 {
		t.Errorf("a zero came back as %v", m.Volume)
	}
}
