// Package match runs the structure of a match: warm-up, rounds, scores and respawns.
package match
