package play

import "github.com/foretick/foretick/net/internal/match"

// password is stretched on a goroutine, so that no tick or keep-alive waits for it. A
// manual session stretches it on the spot: its clock may run far faster than a goroutine
// would, and what happens must follow from that clock alone.
func (c *Config) password() match.Password {
	if c.Manual || c.options().Probe.Manual {
		return match.Password{Text: c.Password, Run: func(stretch func()) { stretch() }}
	}
	return match.Password{Text: c.Password, Run: func(stretch func()) { go stretch() }}
}
