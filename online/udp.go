package online

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// CheckUDP fails unless a text is a setting for [Options.UDP].
func CheckUDP(setting string) error {
	address, isSTUN := strings.CutPrefix(setting, "stun:")
	if _, err := netip.ParseAddr(address); err == nil && !isSTUN {
		return nil
	}
	parts := regexp.MustCompile(`^([\w.-]*|\[[[:xdigit:]:.]+\])(?::(\d+))?$`).FindStringSubmatch(address)
	if parts != nil {
		port, err := strconv.ParseUint(parts[2], 10, 16)
		hasPort := err == nil && port > 0
		if hasPort && (parts[1] != "" || !isSTUN) || parts[2] == "" && !isSTUN {
			return nil
		}
	}
	return fmt.Errorf("%q is no setting for UDP: use off, the address that players reach, as in 203.0.113.5:7777, or stun:HOST:PORT", setting)
}
