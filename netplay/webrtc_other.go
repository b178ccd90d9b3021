//go:build !js && !offline

package netplay

import (
	"cmp"
	"log/slog"
	"strings"

	"github.com/shoal/shoal/netplay/internal/rtc"
	"github.com/shoal/shoal/online"
)

// openUDP opens the UDP port with the number of the one that serves at a ws:// or wss:// address.
// It returns nil if datagrams are off or the port cannot be had, since the match works without.
func (m *match) openUDP(address string, o online.Options) *rtc.Port {
	public := cmp.Or(o.UDP, m.options.UDP)
	if public == noUDP {
		return nil
	}
	_, local, _ := strings.Cut(address, "://")
	port, err := rtc.Listen(local, public)
	if err != nil {
		cmp.Or(o.Log, slog.New(slog.DiscardHandler)).Warn("no datagrams: all goes by WebSocket", "cause", err.Error())
	}
	return port
}
