package script

import (
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/script/internal/bind"
)

// This file has what scripts keep in the world beside their heap. It is plain data, and names
// code by strings, so it means the same after a reload and in another process.

// privateComponents are those of this file, which a script reaches only through the API.
func privateComponents() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[scripted](), reflect.TypeFor[ownState](), reflect.TypeFor[newborn](), reflect.TypeFor[timer]()}
}

// memory is the resource behind shoal.state.
type memory struct {
	State bind.Table
	// Mail is the scripts' own events that have yet to be handled.
	Mail []message
}

func (memory) StableName() string { return "script.memory" }

// message is an event of a script's, for all or for one entity.
type message struct {
	Name string
	To   ecs.Entity
	Data *bind.Table
}

// command is what shoal.send puts in a tick's input.
type command struct {
	Name string
	Data *bind.Data `json:",omitzero"`
}

func (command) StableName() string { return "script.command" }

// scripted is the component that names an entity's script.
type scripted struct{ Name string }

func (scripted) StableName() string { return "script.name" }

// ownState is the component behind e.state.
type ownState struct{ Table *bind.Table }

func (ownState) StableName() string { return "script.state" }

// newborn marks an entity that has yet to get its labels and start its script. A
// prefab has no labels, so its copies carry them in this.
type newborn struct {
	Name, Tag string
	Group     string // the first, apart so that most copies allocate nothing
	Groups    []string
}

func (n *newborn) addGroup(group string) {
	if n.Group == "" {
		n.Group = group
	} else {
		n.Groups = append(n.Groups, group)
	}
}

func (newborn) StableName() string { return "script.newborn" }

// timer is the component of an entity that sends a message later. As an entity, it
// pauses and ends with its scene or its parent.
type timer struct {
	Left, Every int // ticks; Every is 0 for one that fires once
	Message     message
	// Period is the exact time between repeats. In a save of format 1 it is 0, and Every serves.
	Period    float32
	Remainder ticks.Remainder
}

func (timer) StableName() string { return "script.timer" }
