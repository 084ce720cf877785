package main

// A person is what is replicated of one member of the crowd. X and Y are in
// centimetres, and a full turn is 1,024.
type person struct {
	X, Y, Heading uint16
	Health, State uint8
}

// A crowd is people walking about a square, in 32-bit integers so that every
// language makes the same run. In the steer variant they also turn all the time.
type crowd struct {
	people []person
	hidden []walker
	steer  bool
	side   int32 // in 256ths of a centimetre
	seed   uint32
}

type walker struct{ px, py, speed, turn int32 }

// draw is the mulberry32 generator, modulo n.
func (c *crowd) draw(n int32) int32 {
	c.seed += 0x6D2B79F5
	t := (c.seed ^ c.seed>>15) * (c.seed | 1)
	t ^= t + (t^t>>7)*(t|61)
	return int32((t ^ t>>14) % uint32(n))
}

func sine(h int32) int32 {
	a := h & 511
	p := a * (512 - a)
	if v := 16384 * p / (327680 - p); h&1023 < 512 {
		return v
	}
	return -(16384 * p / (327680 - p))
}

func newCrowd(n int, metres int32, steer bool) *crowd {
	c := &crowd{people: make([]person, n), hidden: make([]walker, n), steer: steer, side: metres * 100 * 256, seed: 1}
	for i := range c.people {
		p, w := &c.people[i], &c.hidden[i]
		w.px = 256 * c.draw(metres*100+1)
		w.py = 256 * c.draw(metres*100+1)
		*p = person{X: uint16(w.px >> 8), Y: uint16(w.py >> 8), Heading: uint16(c.draw(1024)), Health: 100}
		if c.draw(100) < 30 {
			c.start(p, w)
		}
	}
	return c
}

func (c *crowd) start(p *person, w *walker) {
	if p.State, w.speed = 1, 1280; c.draw(3) == 0 {
		p.State, w.speed = 2, 4096
	}
	if p.Heading = uint16(c.draw(1024)); c.steer {
		w.speed += c.draw(512) - 256
		w.turn = c.draw(17) - 8
	}
}

func (p *person) moving() bool  { return p.State == 1 || p.State == 2 }
func (p *person) turn(by int32) { p.Heading = uint16((int32(p.Heading) + by) & 1023) }

func (c *crowd) step() {
	for i := range c.people {
		p, w := &c.people[i], &c.hidden[i]
		switch r, moving := c.draw(2100), p.moving(); {
		case moving && r < 14:
			p.State = 0
		case moving && r < 49:
			p.turn(c.draw(257) - 128)
		case !moving && r < 6:
			c.start(p, w)
		case !moving && r < 8:
			p.State = uint8(3 + c.draw(5))
		}
		if p.moving() {
			c.walk(p, w)
		}
		if c.draw(1000) == 0 {
			p.Health = uint8(c.draw(101))
		}
	}
}

func (c *crowd) walk(p *person, w *walker) {
	along := func(trig int32) int32 { return (w.speed*trig + 524288) >> 20 * 256 }
	if c.steer {
		w.turn = max(-8, min(8, w.turn+c.draw(3)-1))
		p.turn(w.turn)
		along = func(trig int32) int32 { return (w.speed*trig + 2048) >> 12 }
	}
	x, y := w.px+along(sine(int32(p.Heading)+256)), w.py+along(sine(int32(p.Heading)))
	if min(x, y) < 0 || max(x, y) > c.side {
		p.turn(512)
		return
	}
	w.px, w.py, p.X, p.Y = x, y, uint16(x>>8), uint16(y>>8)
}

func checksum(people []person) uint32 {
	c := uint32(2166136261)
	for _, p := range people {
		for _, v := range [...]uint16{p.X, p.Y, p.Heading, uint16(p.Health), uint16(p.State)} {
			c = (c ^ uint32(v)) * 16777619
		}
	}
	return c
}
