// Package store is a game's own, and shares its name with one of the framework's.
package store

// An Item is for sale.
type Item struct{}
