//go:build !js

package main

const inBrowser = false

func uncover() {}

func nameFromPage() string { return "" }
