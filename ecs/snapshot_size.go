package ecs

import "unsafe"

// Bytes returns about how much memory s holds, spare room included. Strings, which
// it shares with the world, are not counted.
func (s *Snapshot) Bytes() int {
	n := int(unsafe.Sizeof(*s)) + s.deep + bytesOf(s.records) + bytesOf(s.free) + bytesOf(s.tables) +
		bytesOf(s.channels) + bytesOf(s.streams) + bytesOfValues(s.resources)
	for _, t := range s.tables[:cap(s.tables)] {
		n += bytesOf(t.entities) + bytesOfValues(t.arrays)
	}
	for _, ch := range s.channels {
		n += ch.bytes()
	}
	for _, saved := range s.subsystems {
		n += saved.subsystem.bytes(saved.copied)
	}
	return n
}

func (saved *savedEvents[T]) bytes() int {
	return int(unsafe.Sizeof(*saved)) + bytesOf(saved.events) + bytesOf(saved.unread)
}

func bytesOfValues(list []savedValues) int {
	n := bytesOf(list)
	for _, v := range list[:cap(list)] {
		if v.Type != nil {
			n += v.cap * int(v.Size)
		}
	}
	return n
}

func bytesOf[T any](list []T) int { return cap(list) * int(unsafe.Sizeof(list[0])) }
