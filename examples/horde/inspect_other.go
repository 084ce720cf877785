//go:build !js

package main

import "github.com/foretick/foretick/net/inspect"

// serveInspector acts on -inspect.
func (a *app) serveInspector() (stop func(), err error) {
	if a.inspect == "" {
		return func() {}, nil
	}
	inspector, err := inspect.Listen(a.inspect)
	if err != nil {
		return nil, err
	}
	a.log.Info("the inspector is at " + inspector.URL())
	a.attachInspector = inspector.Attach
	return func() { _ = inspector.Close() }, nil
}
