package view

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"

	"github.com/foretick/foretick/geom"
)

const (
	sampleRate = 44100
	lowestRate = 4000
	frameBytes = 8 // two channels of float32
	maxVoices  = 32
	// mixAhead is the delay between asking for a sound and handing it to the device.
	mixAhead = 30 * time.Millisecond
	// pageAhead is that in a browser. A page that is not secure takes only a power of two in frames, and this is 2,048.
	pageAhead = (2048*time.Second + sampleRate - 1) / sampleRate
	// stalest is the longest that a sound waits for the device to take it.
	stalest = 250 * time.Millisecond
)

// A Sound is a clip, decoded and ready to play.
type Sound struct{ frames [][2]float32 }

// LoadSounds decodes WAV files, and returns them by name.
func LoadSounds(fsys fs.FS, names ...string) (map[string]*Sound, error) {
	sounds := map[string]*Sound{}
	for _, name := range names {
		file, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		if sounds[name], err = DecodeSound(file); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return sounds, nil
}

// DecodeSound decodes a WAV file.
func DecodeSound(file []byte) (*Sound, error) {
	stream, err := wav.DecodeWithoutResampling(bytes.NewReader(file))
	var pcm []byte
	if err == nil {
		pcm, err = io.ReadAll(stream)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the sound: %w", err)
	}
	if rate := stream.SampleRate(); rate < lowestRate {
		return nil, fmt.Errorf("cannot read the sound: it has %d samples a second, and the least is %d", rate, lowestRate)
	}
	frames := make([][2]float32, len(pcm)/4)
	for i := range 2 * len(frames) {
		frames[i/2][i%2] = float32(int16(binary.LittleEndian.Uint16(pcm[2*i:]))) / (1 << 15)
	}
	return &Sound{resample(frames, float64(stream.SampleRate())/sampleRate)}, nil
}

// resample reads a cubic spline through the frames at every step. Ebitengine's own
// filter is finer, but holds up a browser's start for seconds.
func resample(in [][2]float32, step float64) [][2]float32 {
	out := make([][2]float32, int(float64(len(in))/step))
	for i := range out {
		whole, part := math.Modf(float64(i) * step)
		n, t := int(whole), float32(part)
		for ch := range 2 {
			at := func(offset int) float32 { return in[max(0, min(n+offset, len(in)-1))][ch] }
			a, b, c, d := at(-1), at(0), at(1), at(2)
			out[i][ch] = b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
		}
	}
	return out
}

// A Speaker plays sounds. It opens the sound device at the first of them, and
// with no device it is simply silent, where Ebitengine's audio package would end
// the game. A process can open the device once, so use one Speaker or that package.
// A browser plays nothing until the player's first press, and sounds from before that are dropped.
// The zero value is ready.
type Speaker struct {
	// Muted drops new sounds.
	Muted bool

	open  sync.Once
	mixer mixer
	// through, if set, is the speaker that has the device.
	through *Speaker
}

// Play starts a sound at a volume from 0 to 1, and a pan from -1 (left) to 1.
func (s *Speaker) Play(sound *Sound, volume, pan float64) {
	switch {
	case s.Muted || !(volume > 0):
	case s.through != nil:
		s.through.Play(sound, volume, pan)
	default:
		s.connect()
		s.mixer.add(time.Now(), sound, volume, pan)
	}
}

func (s *Speaker) connect() { s.open.Do(func() { go s.mixer.connect() }) }

// wake opens a browser's device ahead of the first sound, since only a press that comes later can start it.
func (s *Speaker) wake() {
	if inBrowser {
		s.connect()
	}
}

// PlayAt starts a sound as heard from the camera's centre. It is silent from two
// screen heights away.
func (s *Speaker) PlayAt(sound *Sound, volume float64, c *Camera, source geom.Vec2) {
	d := source.Sub(c.Center).Scale(1 / c.Height)
	near := max(0, 1-math.Hypot(d.X, d.Y)/2)
	s.Play(sound, volume*near*near, min(max(d.X, -0.8), 0.8))
}

type voice struct {
	rest [][2]float32
	gain [2]float32
	// asked is when it was played, and is zero once it has begun.
	asked time.Time
}

// A mixer is the endless stream that the device reads.
type mixer struct {
	mu     sync.Mutex
	voices []voice
	player *oto.Player // held, since a player that is collected stops
}

// soundless reports a Linux machine that has no card and no sound server, where
// merely asking ALSA would print a page of complaints.
func soundless() bool {
	missing := func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	}
	return runtime.GOOS == "linux" && os.Getenv("PULSE_SERVER") == "" && os.Getenv("ALSA_CONFIG_PATH") == "" &&
		missing("/dev/snd") && missing(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "pulse"))
}

func (m *mixer) connect() {
	if soundless() {
		return
	}
	ahead := mixAhead
	if inBrowser {
		ahead = pageAhead
	}
	device, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: ahead})
	if err != nil {
		return
	}
	if !maySound() {
		<-ready
	}
	if device.Err() != nil {
		return
	}
	m.player = device.NewPlayer(m)
	m.player.SetBufferSize(int(2*ahead*sampleRate/time.Second) * frameBytes)
	m.player.Play()
}

func (m *mixer) add(now time.Time, s *Sound, volume, pan float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.voices) == maxVoices {
		m.voices = slices.Delete(m.voices, 0, 1)
	}
	m.voices = append(m.voices, voice{s.frames, [2]float32{float32(volume * min(1, 1-pan)), float32(volume * min(1, 1+pan))}, now})
}

func (m *mixer) Read(out []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return !v.asked.IsZero() && now.Sub(v.asked) > stalest })
	frames := len(out) / frameBytes
	for i := range 2 * frames {
		var sum float32
		for _, v := range m.voices {
			if i/2 < len(v.rest) {
				sum += v.rest[i/2][i%2] * v.gain[i%2]
			}
		}
		// Many loud sounds at once saturate gently, where clipping would crackle.
		binary.LittleEndian.PutUint32(out[4*i:], math.Float32bits(float32(math.Tanh(float64(sum)))))
	}
	for i := range m.voices {
		v := &m.voices[i]
		v.rest = v.rest[min(frames, len(v.rest)):]
		v.asked = time.Time{}
	}
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return len(v.rest) == 0 })
	return frames * frameBytes, nil
}
