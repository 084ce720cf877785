//go:build !linux

package transport

import "net"

func serve(conn *net.UDPConn) (Transport, error) { return adopt(conn) }
