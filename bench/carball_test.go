package main

import "testing"

func TestALoneCarIsNeverCorrected(t *testing.T) {
	d, err := dribbleAlone(20)
	if err != nil || d.corrections != 0 {
		t.Errorf("got %+v and error %v; want no corrections", d, err)
	}
}

func TestSixCarsStayWithinTheirBytesAndTheBallWithinItsRadius(t *testing.T) {
	m, err := playCarBall(20, true)
	if err != nil {
		t.Fatal(err)
	}
	if m.worstKbps > 80 {
		t.Errorf("a client was sent %.1f kbps; want at most 80", m.worstKbps)
	}
	if p95 := percentile(m.largest, 95); p95 > 1 {
		t.Errorf("after %d touches, the 95th percentile of the ball's corrections is %.2f m; want at most 1", m.touches, p95)
	}
}
