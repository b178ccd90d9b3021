//go:build headless

package window

import (
	"fmt"

	"github.com/shoal/shoal/app"
)

// Run returns [ErrNoDisplay], because this build has no window.
func Run(*app.App, RunOptions) error {
	return fmt.Errorf("%w: this program was built with the headless tag", ErrNoDisplay)
}
