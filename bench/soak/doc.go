// Package soak holds the long runs that stay outside CI. docs/soak.md has their commands
// and what they found.
package soak
