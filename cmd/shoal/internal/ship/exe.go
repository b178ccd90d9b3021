package ship

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/shoal/shoal/internal/icon"
)

// brandEXE returns a program for Windows with the game's icon and version, and no console
// unless it is a server.
func (o Options) brandEXE(code []byte) ([]byte, error) {
	resources, err := winres.LoadFromEXE(bytes.NewReader(code)) // a Go game may link its own
	if errors.Is(err, winres.ErrNoResources) {
		err = nil
	}
	if err == nil {
		err = o.addResources(resources)
	}
	var out bytes.Buffer
	if err == nil {
		err = resources.WriteToEXE(&out, bytes.NewReader(code), winres.WithAuthenticode(winres.RemoveSignature))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot give the .exe its icon and version: %w", err)
	}
	if !o.Headless {
		dropConsole(out.Bytes())
	}
	return out.Bytes(), nil
}

func (o Options) addResources(resources *winres.ResourceSet) error {
	if o.Icon != nil {
		group, err := winres.NewIconFromImages(icon.Sizes(o.Icon, 16, 24, 32, 48, 64, 256))
		if err != nil {
			return err
		}
		// Explorer shows the first group, and names come before numbers.
		if err := resources.SetIcon(winres.Name("APP"), group); err != nil {
			return err
		}
	}

	hasOwnVersion := false
	resources.WalkType(winres.RT_VERSION, func(winres.Identifier, uint16, []byte) bool {
		hasOwnVersion = true
		return false
	})
	if hasOwnVersion {
		return nil
	}
	info := version.Info{FileVersion: o.versionNumbers(), ProductVersion: o.versionNumbers()}
	err := errors.Join(
		info.Set(version.LangDefault, version.ProductName, o.Title),
		info.Set(version.LangDefault, version.FileDescription, o.Title), // which the Task Manager shows
		info.Set(version.LangDefault, version.ProductVersion, o.Version),
		info.Set(version.LangDefault, version.FileVersion, o.Version),
	)
	resources.SetVersionInfo(info)
	return err
}

// dropConsole does what the linker's -H=windowsgui does. It changes the file, since a copy
// of the running command needs it too.
func dropConsole(exe []byte) {
	const (
		headerField    = 0x3c
		subsystemField = 4 + 20 + 68 // past the signature and the file header, in the optional header
	)
	header := binary.LittleEndian.Uint32(exe[headerField:])
	binary.LittleEndian.PutUint16(exe[header+subsystemField:], pe.IMAGE_SUBSYSTEM_WINDOWS_GUI)
}
