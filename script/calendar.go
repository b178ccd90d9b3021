package script

import "github.com/shoal/shoal/script/internal/bind"

// calendar is the resource that os.time counts from. A save keeps it, so that no script sees
// time jump at a load.
type calendar struct {
	// Began is when the first tick was, in seconds since 1970. It is 0 after an older save.
	Began int64
}

func (calendar) StableName() string { return "script.calendar" }

// time returns when the run began, and the seconds that its ticks have lasted. For the top
// level none have, so that a reload gives it the same answer.
func (p *program) time() (began int64, elapsed float64) {
	began = p.calendar.Began
	if began == 0 {
		began = p.app.Began().Unix()
	}
	if p.Mode == bind.Loading {
		return began, 0
	}
	return began, float64(p.clock.Tick) / float64(p.app.TickRate())
}
