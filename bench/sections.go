package main

import (
	"github.com/shoal/shoal/bench/internal/agents"
	"github.com/shoal/shoal/bench/internal/contacts"
	"github.com/shoal/shoal/bench/internal/entities"
	"github.com/shoal/shoal/bench/internal/fish"
	"github.com/shoal/shoal/bench/internal/horde"
	"github.com/shoal/shoal/bench/internal/lights"
	"github.com/shoal/shoal/bench/internal/luamix"
	"github.com/shoal/shoal/bench/internal/maps"
	"github.com/shoal/shoal/bench/internal/media"
	"github.com/shoal/shoal/bench/internal/menus"
	"github.com/shoal/shoal/bench/internal/network"
	"github.com/shoal/shoal/bench/internal/panels"
	"github.com/shoal/shoal/bench/internal/rigid"
	"github.com/shoal/shoal/bench/internal/rooms"
	"github.com/shoal/shoal/bench/internal/saves"
	"github.com/shoal/shoal/bench/internal/scripts"
	"github.com/shoal/shoal/bench/internal/shaders"
	"github.com/shoal/shoal/bench/internal/space"
	"github.com/shoal/shoal/bench/internal/sprites"
	"github.com/shoal/shoal/bench/internal/sweep"
	"github.com/shoal/shoal/bench/internal/ticks"
	"github.com/shoal/shoal/bench/internal/trees"
)

func sections() []section {
	return []section{
		{"ECS at 16,384 entities", entities.Rows()},
		{"ECS at 1,048,576 entities", entities.LargeRows()},
		{"From a system, 12,000 entities", entities.SystemRows()},
		{"Beside EnTT", entities.PeerRows()},
		{"Layout", entities.LayoutRows()},
		{"Memory and snapshots", entities.MemoryRows()},
		{"Ticks", ticks.Rows()},
		{"Space", space.Rows()},
		{"Fish", fish.Rows()},
		{"Survivors", horde.Rows()},
		{"Collision", contacts.Rows()},
		{"Rigid bodies", rigid.Rows()},
		{"Rays", trees.RayRows()},
		{"Indexes", trees.CompareRows()},
		{"Agents", agents.Rows()},
		{"Crowds", agents.CrowdRows()},
		{"Maps", maps.Rows()},
		{"Sprites", sprites.Rows()},
		{"Shaders", shaders.Rows()},
		{"Lights", lights.Rows()},
		{"Media", media.Rows()},
		{"Scripts", scripts.Rows()},
		{"Lua", luamix.Rows()},
		{"Menus", menus.Rows()},
		{"Inspector", panels.Rows()},
		{"Saves", saves.Rows()},
		{"Sweep", sweep.Rows()},
		{"Network", network.Rows()},
		{"Rollback", network.RollbackRows()},
		{"Rooms", rooms.Rows()},
	}
}
