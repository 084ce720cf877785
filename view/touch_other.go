//go:build !js

package view

import "github.com/foretick/foretick/geom"

// A touchSource has no fingers to report outside a browser: Ebitengine reads none on a desktop.
type touchSource struct{}

func (*touchSource) start() (handheld bool) { return false }

func (*touchSource) drain(events []touchEvent, _ geom.Vec2) []touchEvent { return events }
