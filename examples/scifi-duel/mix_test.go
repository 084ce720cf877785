package main

import "testing"

func TestADinAdmitsAboutTenSoundsASecond(t *testing.T) {
	var d din
	admitted := 0
	for i := range 1000 {
		ok := d.admit(float64(i) / 100)
		if ok {
			admitted++
		}
	}
	if admitted < 100 || admitted > 104 {
		t.Errorf("it admitted %d of 1,000 sounds in 10 s; want about 100", admitted)
	}
}
