//go:build !js

package view

const inBrowser = false

func keepName(string) {}

func (*loop) playWhileHidden() {}

func maySound() bool { return false }

func (*loop) narrate() {}
