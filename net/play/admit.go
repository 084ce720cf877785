package play

import (
	"cmp"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// An Applicant is a machine that asks to join, and has the password and a device
// that the mode allows.
type Applicant struct {
	Address    transport.Addr
	Device     foretick.Device
	Credential []byte
	// Identity is the machine's public key. It has proved that it holds the private one.
	Identity PublicKey
	// Account, of up to 256 bytes, is empty until lobby.Admit, or an Admit of your own, says
	// whose the credential is. A machine with the account of one that is in the match takes
	// its seats. For a player who is being added, it starts as the machine's account.
	Account string
	// Names has one for each player, and none for a spectator. Admit may replace them.
	Names []string
	// Payloads is like Names, and may be replaced too.
	Payloads []foretick.Payload
}

func (c *Config) device() foretick.Device {
	return foretick.Device{Platform: cmp.Or(c.Device.Platform, foretick.ThisPlatform()), Input: cmp.Or(c.Device.Input, foretick.KeyboardMouse)}
}

func (b *backstage) guard(home wire.Secret) match.Guard {
	c := b.config
	g := match.Guard{Password: c.password(), Home: home}
	if c.Admit != nil {
		g.Admit = func(from transport.Addr, h *wire.Hello) <-chan error {
			verdict, def := make(chan error, 1), b.schema()
			// A call outlives a caller who hangs up, so the connections do not bound them.
			if int(b.admitting.Load()) >= b.door.Plan.Connections() {
				verdict <- errors.New("the host is checking too many others; try again soon")
				return verdict
			}
			b.admitting.Add(1)
			go func() {
				defer b.admitting.Add(-1)
				verdict <- b.forPlayer(from, c.consider(def, from, h))
			}()
			return verdict
		}
	}
	return g
}

// forPlayer returns what a newcomer may read of a refusal, and logs the rest.
func (b *backstage) forPlayer(from transport.Addr, refusal error) error {
	if refusal == nil {
		return nil
	}
	told, ok := errors.AsType[foretick.Rejection](refusal)
	if !ok {
		told = "the host did not admit this player"
	}
	if refusal.Error() != told.Error() {
		b.options.Log.Warn("a newcomer was refused", "from", from, "error", refusal)
	}
	return told
}

func (c *Config) consider(def *engine.Definition, from transport.Addr, h *wire.Hello) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.options().Log.Error("Admit panicked", "cause", cause)
			err = foretick.Rejection("the host failed to check this player")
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
