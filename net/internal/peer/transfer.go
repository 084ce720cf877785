package peer

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
)

// maxUploads bounds the parcels that a hub can have a peer hold. A sound one asks for a state, and for evidence for each other machine.
const maxUploads = 1 + foretick.MaxPeers

// A transfer is a peer's parcels.
type transfer struct {
	uploads
	// download is nil unless a parcel is coming, and downloaded is then to be given it.
	download   *parcel
	downloaded func([]byte)
	// movedAt is when a piece last came or went.
	movedAt time.Time
}

type uploads struct {
	packing    []*background.Task[match.Parcel]
	deliveries deliveries
}

func (u *uploads) busy() bool { return len(u.packing)+len(u.deliveries) > 0 }

// post sends a parcel, once it has been packed off the tick.
func (p *Peer) post(pack func() match.Parcel) {
	if len(p.packing)+len(p.deliveries) < maxUploads {
		p.packing = append(p.packing, background.Start(p.options.Run, pack))
	}
}

func (p *Peer) upload(now time.Time) {
	for len(p.packing) > 0 {
		packed, done := p.packing[0].Result()
		if !done {
			break
		}
		p.packing = p.packing[1:]
		p.deliveries = append(p.deliveries, delivery{parcel: &parcel{size: len(packed.Body), data: packed.Body}, head: packed.Head})
	}
	moved := p.deliveries.deliver(p.uplink.Conn, p.uplink.Tell, false)
	if moved {
		p.movedAt = now
	}
}

// expect begins a parcel. The hub has given up on any that was still coming.
func (p *Peer) expect(now time.Time, size int, take func([]byte)) bool {
	if !validSize(size) {
		return false
	}
	p.download, p.downloaded = &parcel{size: size}, take
	p.noteDownload(now)
	return true
}

func (p *Peer) takePiece(now time.Time, piece []byte) bool {
	if p.download == nil {
		return false
	}
	fits := p.download.add(now, piece)
	if fits {
		p.noteDownload(now)
	}
	return fits
}

func (p *Peer) noteDownload(now time.Time) {
	d := p.download
	p.movedAt = now
	if p.late && !p.ended() {
		p.uplink.State.Progress = float64(len(d.data)) / float64(max(d.size, 1))
	}
	if d.whole() {
		p.download = nil
		p.downloaded(d.data)
	}
}
