// Package web lets browsers into a match. Its [Server] is a transport that takes
// WebTransport datagrams and WebSocket messages on one port, and serves the files
// of a browser build there. Merge it with UDP, and give that to play.Config.Transport.
//
// Package browser is the other end. This one does not build for a browser.
package web
