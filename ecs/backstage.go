package ecs

import "github.com/shoal/shoal/internal/backstage"

// stage adapts a world to the interfaces that package app asks for.
type stage struct{ *World }

type stageAccess struct{ *Access }

func (w stage) NewAccess(name string) backstage.Access { return stageAccess{w.World.NewAccess(name)} }
func (w stage) NewObserver(name string) backstage.Access {
	return stageAccess{w.World.NewObserver(name)}
}
func (w stage) Mute(on bool) { w.MuteEvents(on) }

func (a stageAccess) Conflicts(b backstage.Access) bool {
	return a.Access.Conflicts(b.(stageAccess).Access)
}
