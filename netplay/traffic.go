package netplay

import "github.com/shoal/shoal/online"

// Traffic is [online.TrafficMeter.Traffic].
func (m onlineMatch) Traffic() online.Traffic {
	s := &m.session
	t := online.Traffic{
		Connected: s.Connected, Paused: s.Paused, Interval: m.options.Interval, RoundTrip: s.RoundTrip, Sent: s.Sent, Received: s.Received,
	}
	if s.Rollback { // whose interval is that of the hashes
		t.Interval = 1
	}
	return t
}
