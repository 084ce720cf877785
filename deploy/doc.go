// Package deploy holds no code: only Urban DM's image and its Agones manifests, and
// the test that holds them against the server.
package deploy
