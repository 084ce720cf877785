package migrate

import "github.com/foretick/foretick/net/internal/link"

// Fellows calls f for each link to another guest that is known to have been admitted: a successor
// whom the host has named, or a voter with a good pass. Anyone can dial a guest, and so be a voter.
func (s *Standby) Fellows(f func(*link.Conn)) {
	for _, t := range s.ties {
		// One that has answered holds the key that the host named, which one that is only dialled may not.
		if !t.answered.IsZero() {
			f(t.conn)
		}
	}
	for _, v := range s.voters {
		v.admitted = v.admitted || v.shows(s.now.warrant) || v.shows(s.before.warrant)
		if v.admitted {
			f(v.Conn)
		}
	}
}

func (v *Voter) shows(warrant link.PublicKey) bool {
	return v.Proof != nil && warrant != link.PublicKey{} && v.pass == pass(v.Conn, warrant)
}
