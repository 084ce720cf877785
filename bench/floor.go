package main

import (
	"crypto/cipher"
	"fmt"
	"net"
	"strings"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/net/ipv4"
)

// floorBatch is how many clients send before the floor reads. Their packets then
// fit the socket's buffer, so the floor never has to wait, or be woken.
const floorBatch = 50

// A floor does a server's I/O and nothing else: for each client it reads and opens
// two packets, and seals and sends one, in batches.
type floor struct {
	conn     *net.UDPConn
	crew     *crew
	messages []ipv4.Message
}

func anyKey() cipher.AEAD {
	aead, _ := chacha20poly1305.New(make([]byte, chacha20poly1305.KeySize)) // the size is right
	return aead
}

func sealed(size int) []byte {
	return anyKey().Seal(nil, make([]byte, chacha20poly1305.NonceSize), make([]byte, size-chacha20poly1305.Overhead), nil)
}

func newFloor(clients int, c *crew) (*floor, error) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	f := &floor{conn: conn, crew: c}
	for _, address := range strings.Fields(c.order("floor " + conn.LocalAddr().String())) {
		to, err := net.ResolveUDPAddr("udp4", address)
		if err != nil {
			return nil, err
		}
		f.messages = append(f.messages, ipv4.Message{Buffers: [][]byte{make([]byte, 0, 1200)}, Addr: to})
	}
	if len(f.messages) != clients {
		return nil, fmt.Errorf("%d of %d sockets were opened", len(f.messages), clients)
	}
	return f, nil
}

func (f *floor) close() { _ = f.conn.Close() }

// run returns the CPU time of the I/O alone, with packets of these sizes.
func (f *floor) run(ticks, in, out int) (spent time.Duration, err error) {
	aead, nonce, batcher := anyKey(), make([]byte, chacha20poly1305.NonceSize), ipv4.NewPacketConn(f.conn)
	buffer, plain := make([]byte, 1200), make([]byte, 1200)
	if err := f.conn.SetReadDeadline(time.Now().Add(30 * time.Second)); err != nil {
		return 0, err
	}
	for range ticks {
		for first := 0; first < len(f.messages); first += floorBatch {
			end := min(first+floorBatch, len(f.messages))
			f.crew.order(fmt.Sprint("send ", first, " ", end, " ", in))
			start := cpuTime()
			for range 2 * (end - first) {
				n, _, err := f.conn.ReadFromUDPAddrPort(buffer)
				if err == nil {
					_, err = aead.Open(plain[:0], nonce, buffer[:n], nil)
				}
				if err != nil {
					return 0, err
				}
			}
			spent += cpuTime() - start
		}
		start := cpuTime()
		for _, m := range f.messages {
			m.Buffers[0] = aead.Seal(m.Buffers[0][:0], nonce, plain[:out-aead.Overhead()], nil)
		}
		for rest := f.messages; len(rest) > 0; {
			n, err := batcher.WriteBatch(rest, 0)
			if err != nil {
				return 0, err
			}
			rest = rest[n:]
		}
		spent += cpuTime() - start
	}
	return spent, nil
}
