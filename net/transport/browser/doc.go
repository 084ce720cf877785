// Package browser is how a game that is built for GOOS=js reaches a server of
// package web: by WebTransport datagrams, or where those fail, by a WebSocket.
// On any other platform it is empty.
package browser
