package script

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
)

// Go cannot take a function's type apart at compile time, so [Function] knows the usual ones by name.

// directForm returns a game's function as a [bind.Direct], if its type is one that
// [Function] lists.
func directForm[F any](fn F) (bind.Direct, bool) {
	for _, form := range [...]func(any) (bind.Direct, bool){
		withNoResult, withResult[bool], withResult[int], withResult[float32], withResult[float64], withResult[ecs.Entity], withResult[error],
	} {
		if direct, ok := form(fn); ok {
			return direct, true
		}
	}
	return bind.Direct{}, false
}

func withNoResult(fn any) (bind.Direct, bool) {
	switch fn := fn.(type) {
	case func():
		return in0out0(fn), true
	case func(string):
		return in1out0(fn), true
	case func(float32):
		return in1out0(fn), true
	case func(float32, float32):
		return in2out0(fn), true
	case func(ecs.Entity):
		return in1out0(fn), true
	case func(ecs.Entity, ecs.Entity):
		return in2out0(fn), true
	case func(ecs.Entity, string):
		return in2out0(fn), true
	case func(ecs.Entity, int):
		return in2out0(fn), true
	case func(ecs.Entity, float32):
		return in2out0(fn), true
	case func(ecs.Entity, float32, float32):
		return in3out0(fn), true
	}
	return bind.Direct{}, false
}

func withResult[R any](fn any) (bind.Direct, bool) {
	switch fn := fn.(type) {
	case func() R:
		return in0out1(fn), true
	case func(string) R:
		return in1out1(fn), true
	case func(float32) R:
		return in1out1(fn), true
	case func(float32, float32) R:
		return in2out1(fn), true
	case func(ecs.Entity) R:
		return in1out1(fn), true
	case func(ecs.Entity, ecs.Entity) R:
		return in2out1(fn), true
	case func(ecs.Entity, string) R:
		return in2out1(fn), true
	case func(ecs.Entity, int) R:
		return in2out1(fn), true
	case func(ecs.Entity, float32) R:
		return in2out1(fn), true
	case func(ecs.Entity, float32, float32) R:
		return in3out1(fn), true
	}
	return bind.Direct{}, false
}
