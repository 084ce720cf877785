package lan

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/mdns"
	"github.com/miekg/dns"
	"golang.org/x/net/ipv4"
	"golang.org/x/time/rate"
)

// answersPerSecond bounds what forged questions can make a host send.
const answersPerSecond = 50

// A responder answers on one network, from records that can change. The mdns package's
// server is no use here: it answers whoever reaches its port, and hides who asked.
type responder struct {
	network network
	ration  *rate.Limiter
	conn    *ipv4.PacketConn
	serving sync.WaitGroup

	mu   sync.Mutex
	zone mdns.Zone
}

func newResponder(n network, zone mdns.Zone) *responder {
	return &responder{network: n, zone: zone, ration: rate.NewLimiter(answersPerSecond, answersPerSecond)}
}

func (r *responder) setZone(zone mdns.Zone) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.zone = zone
}

// start opens the socket. It is bound to every address, so it also hears the machine's
// other networks, and anyone who can route to it.
func (r *responder) start() error {
	conn, err := net.ListenMulticastUDP("udp4", &r.network.Interface, net.UDPAddrFromAddrPort(group()))
	if err != nil {
		return err
	}
	r.conn = ipv4.NewPacketConn(conn)
	_ = r.conn.SetControlMessage(ipv4.FlagInterface, true) // Windows cannot, and has only the source to go by
	r.serving.Go(r.serve)
	return nil
}

func (r *responder) stop() {
	_ = r.conn.Close() // nothing waits to be sent
	r.serving.Wait()
}

func (r *responder) serve() {
	buffer := make([]byte, largestMessage)
	for {
		size, arrival, from, err := r.conn.ReadFrom(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		asker, ok := from.(*net.UDPAddr)
		if err != nil || !ok {
			continue
		}
		if answer := r.answer(time.Now(), buffer[:size], asker.AddrPort().Addr().Unmap(), arrival); answer != nil {
			_, _ = r.conn.WriteTo(answer, nil, from) // as if it were lost
		}
	}
}

// onLink reports a packet from this network (RFC 6762, section 5.5). A source can be
// forged, so the interface counts too where the system names it.
func (r *responder) onLink(from netip.Addr, arrival *ipv4.ControlMessage) bool {
	if arrival != nil && arrival.IfIndex != 0 && arrival.IfIndex != r.network.Index {
		return false
	}
	return r.network.reaches(from)
}

// answer is what to send back for a packet, or nil.
func (r *responder) answer(now time.Time, packet []byte, from netip.Addr, arrival *ipv4.ControlMessage) []byte {
	var query dns.Msg
	if !r.onLink(from, arrival) || query.Unpack(packet) != nil {
		return nil
	}
	if query.Response || query.Opcode != dns.OpcodeQuery || query.Rcode != dns.RcodeSuccess {
		return nil
	}
	reply := dns.Msg{MsgHdr: dns.MsgHdr{Id: query.Id, Response: true, Authoritative: true}, Compress: true}
	for _, q := range query.Question {
		reply.Answer = append(reply.Answer, r.records(now, q)...)
	}
	if len(reply.Answer) == 0 {
		return nil
	}
	answer, err := reply.Pack()
	if err != nil {
		return nil
	}
	return answer
}

// records spends the ration only on a question about this room, since a LAN is full of others.
func (r *responder) records(now time.Time, q dns.Question) []dns.RR {
	r.mu.Lock()
	defer r.mu.Unlock()
	records := r.zone.Records(q)
	if len(records) == 0 {
		return nil
	}
	if !r.ration.AllowN(now, 1) {
		return nil
	}
	return records
}
