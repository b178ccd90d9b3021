package cpu

import "time"

// WorthSharing is the least time that a second thread must save to repay waking it.
const WorthSharing = 40 * time.Microsecond
