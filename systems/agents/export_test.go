package agents

import "github.com/foretick/foretick"

// Forget leaves a world with no caches, as a late joiner's is.
func Forget(c *foretick.Context) { *workspaceOf(c) = workspace{} }
