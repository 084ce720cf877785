package foretick

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// A Platform is a family of machines.
type Platform string

// The platforms.
const (
	Windows     Platform = "windows"
	MacOS       Platform = "macos"
	Linux       Platform = "linux"
	Web         Platform = "web"
	PlayStation Platform = "playstation"
	Xbox        Platform = "xbox"
	Switch      Platform = "switch"
	IOS         Platform = "ios"
	Android     Platform = "android"
)

// Platforms lists every platform.
func Platforms() []Platform {
	return []Platform{Windows, MacOS, Linux, Web, PlayStation, Xbox, Switch, IOS, Android}
}

// ThisPlatform is the one that this program was built for. It differs from one machine to
// the next, so the simulation may not ask.
func ThisPlatform() Platform {
	switch runtime.GOOS {
	case "darwin":
		return MacOS
	case "js":
		return Web
	case "windows", "ios", "android":
		return Platform(runtime.GOOS)
	}
	return Linux
}

// An InputKind is what someone plays with.
type InputKind string

// The kinds of input.
const (
	KeyboardMouse InputKind = "keyboard-mouse"
	Gamepad       InputKind = "gamepad"
	Touch         InputKind = "touch"
)

// A Device is what a machine says that it is. Nothing proves it.
type Device struct {
	Platform Platform  `json:"platform"`
	Input    InputKind `json:"input"`
}

// A Fence is what must be the same for two machines to play together.
type Fence string

// The fences.
const (
	NoFence    Fence = ""
	ByPlatform Fence = "platform"
	ByInput    Fence = "input"
)

// Crossplay is a mode's policy. The zero value lets every platform play together.
// A mode that opts out must give the Reason, which those turned away are shown.
type Crossplay struct {
	Fence  Fence  `json:"fence"`
	Reason string `json:"reason"`
}

// Check names what is wrong with the policy itself, if anything.
func (c Crossplay) Check() error {
	switch {
	case c.Fence != NoFence && c.Fence != ByPlatform && c.Fence != ByInput:
		return fmt.Errorf("the fence %q is neither %q nor %q", c.Fence, ByPlatform, ByInput)
	case c.Fence != NoFence && strings.TrimSpace(c.Reason) == "":
		return errors.New("opting out of crossplay needs a reason")
	}
	return nil
}

// Admits is nil if the guest may play in the host's match.
func (c Crossplay) Admits(host, guest Device) error {
	switch {
	case c.Fence == ByPlatform && host.Platform != guest.Platform:
		return fmt.Errorf("this match is for %s, not %s: %s", host.Platform, guest.Platform, c.Reason)
	case c.Fence == ByInput && host.Input != guest.Input:
		return fmt.Errorf("this match is for %s, not %s: %s", host.Input, guest.Input, c.Reason)
	}
	return nil
}
