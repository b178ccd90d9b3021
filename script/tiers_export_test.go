package script

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// MachineOf returns the machine of a game that has started.
func MachineOf(w *ecs.World) *vm.VM { return ecs.ResourceOf[heap](w).program.VM }
