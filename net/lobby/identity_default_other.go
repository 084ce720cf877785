//go:build !js

package lobby

import "github.com/foretick/foretick/net/play"

func defaultIdentity(game string) (*play.Identity, func(), error) { return identityInConfigDir(game) }
