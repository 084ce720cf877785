package components

import "github.com/foretick/foretick/internal/text"

// CleanText makes what a player typed, such as a chat message, safe to show to others.
// It drops invalid UTF-8, control characters and directional overrides, turns line breaks
// and tabs into spaces, and keeps every script's letters, spaces and joiners.
//
// The result is cut to limit bytes, between whole characters: a letter keeps its accents,
// and a flag or a joined emoji stays or goes as one. It is the same on every machine.
func CleanText(s string, limit int) string { return text.Clean(s, limit) }
