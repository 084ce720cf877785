package play

import (
	"cmp"
	"errors"
	"runtime"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// A Key is a host's private key. Any 32 random bytes make one.
type Key [32]byte

// A PublicKey is what guests know a host by.
type PublicKey [32]byte

// NewKey makes a random key.
func NewKey() Key { return Key(link.NewKey()) }

// Public is the key that guests may pin.
func (k Key) Public() PublicKey { return PublicKey(link.Key(k).Public()) }

// An Applicant is a machine that asks to join, and has the password and a device
// that the mode allows.
type Applicant struct {
	Address    transport.Addr
	Device     foretick.Device
	Credential []byte
	// Names has one for each player, and none for a spectator. Admit may replace them.
	Names []string
	// Payloads is like Names, and may be replaced too.
	Payloads []foretick.Payload
}

func (c *Config) device() foretick.Device {
	platform := map[string]foretick.Platform{
		"windows": foretick.Windows, "darwin": foretick.MacOS, "js": foretick.Web, "ios": foretick.IOS, "android": foretick.Android,
	}[runtime.GOOS]
	return foretick.Device{Platform: cmp.Or(c.Device.Platform, platform, foretick.Linux), Input: cmp.Or(c.Device.Input, foretick.KeyboardMouse)}
}

func (b *backstage) guard(home wire.Secret) match.Guard {
	c := b.config
	g := match.Guard{Password: c.Password, Home: home}
	if c.Admit != nil {
		g.Admit = func(from transport.Addr, h *wire.Hello) <-chan error {
			verdict, def := make(chan error, 1), b.schema()
			go func() { verdict <- c.consider(def, from, h) }()
			return verdict
		}
	}
	return g
}

func (c *Config) consider(def *engine.Definition, from transport.Addr, h *wire.Hello) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.options().Log.Error("Admit panicked", "cause", cause)
			err = errors.New("the host failed to check this player")
		}
	}()
	a := Applicant{Address: from, Device: h.Device, Credential: h.Credential}
	for _, p := range h.Players {
		payload, _ := def.DecodePayload(p.Payload) // the door has checked it
		a.Names, a.Payloads = append(a.Names, match.CleanName(p.Name)), append(a.Payloads, foretick.Payload(payload))
	}
	err = c.Admit(&a)
	for i := range min(len(a.Names), len(h.Players)) {
		h.Players[i].Name = a.Names[i]
	}
	for i := 0; i < min(len(a.Payloads), len(h.Players)) && err == nil; i++ {
		h.Players[i].Payload, err = def.EncodePayload(engine.Boxed(a.Payloads[i]))
	}
	return err
}
