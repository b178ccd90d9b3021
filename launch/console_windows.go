package launch

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"

	"github.com/shoal/shoal/internal/cli"
)

// maxBoxText is how many bytes a message box shows, from the end of what was said.
const maxBoxText = 1500

// execute runs a game's command. A shipped game has no console of its own. It prints on that of
// the program which started it, or else to a file, and then shows a failure in a message box.
func execute(cmd *cobra.Command) int {
	if hasOutput() || attachToParentConsole() {
		return cli.Execute(cmd)
	}
	name := filepath.Join(crashFolder(""), strings.TrimSuffix(cmd.DisplayName(), ".exe")+"-output.txt")
	_ = os.MkdirAll(filepath.Dir(name), 0o700) // Create reports it
	file, err := os.Create(name)
	if err == nil {
		defer file.Close()
		printTo(file)
	}
	said := new(unseenOutput)
	cmd.SetErr(said)

	status := cli.Execute(cmd)
	if status != cli.ExitOK {
		text := strings.ToValidUTF8(string(said.tail), "")
		if err == nil {
			text += "\nAll that it printed is in " + name
		}
		showBox(cmd.Short, text)
	}
	return status
}

// alert says something that the player must see.
func alert(cmd *cobra.Command, text string) {
	fmt.Fprintln(cmd.ErrOrStderr(), text)
	if _, unseen := cmd.ErrOrStderr().(*unseenOutput); unseen {
		showBox(cmd.Short, text)
	}
}

func hasOutput() bool {
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		if kind, _ := windows.GetFileType(windows.Handle(file.Fd())); kind != windows.FILE_TYPE_UNKNOWN {
			return true
		}
	}
	return false
}

func attachToParentConsole() bool {
	const parentProcess = 0xffffffff
	attached, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parentProcess)
	if attached == 0 {
		return false
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err == nil {
		printTo(console)
	}
	return err == nil
}

func printTo(file *os.File) {
	os.Stdout = file
	os.Stderr = file
	log.SetOutput(file)
}

func showBox(title, text string) {
	wide := func(s string) *uint16 { return windows.StringToUTF16Ptr(strings.ReplaceAll(s, "\x00", "")) }
	_, _ = windows.MessageBox(0, wide(text), wide(title), windows.MB_OK|windows.MB_ICONERROR) // there is no other way to tell
}

// unseenOutput is a command's standard error where there is no console. It keeps the end.
type unseenOutput struct {
	mu   sync.Mutex
	tail []byte
}

func (u *unseenOutput) Write(text []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.tail = append(u.tail, text...)
	u.tail = u.tail[max(len(u.tail)-maxBoxText, 0):]
	return os.Stderr.Write(text)
}
