package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const colyseusPackage = "@colyseus/schema@5.0.34"

//go:embed colyseus.mjs
var colyseusScript []byte

// colyseus is the peer's coder, installed in a directory. With none it is not run.
type colyseus struct{ dir string }

func newColyseus() (colyseus, error) {
	for _, tool := range []string{"node", "npm"} {
		if _, err := exec.LookPath(tool); err != nil {
			log.Printf("Colyseus is not-run: there is no %s", tool)
			return colyseus{}, nil
		}
	}
	dir, err := os.MkdirTemp("", "foretick-bench")
	if err != nil {
		return colyseus{}, err
	}
	c := colyseus{dir}
	if out, err := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", colyseusPackage).CombinedOutput(); err != nil {
		log.Printf("Colyseus is not-run: npm install failed: %v\n%s", err, out)
		c.close()
		return colyseus{}, nil
	}
	return c, os.WriteFile(filepath.Join(dir, "crowd.mjs"), colyseusScript, 0o600)
}

func (c colyseus) close() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir) // it is temporary
	}
}

func (c colyseus) send(s *script) (result coding, err error) {
	if c.dir == "" {
		return notRun, nil
	}
	var in []byte
	for _, people := range s.ticks {
		for _, p := range people {
			for _, v := range [...]uint16{p.X, p.Y, p.Heading, uint16(p.Health), uint16(p.State)} {
				in = binary.NativeEndian.AppendUint16(in, v)
			}
		}
	}
	cmd := exec.Command("node", filepath.Join(c.dir, "crowd.mjs"), fmt.Sprint(crowdSize))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(in), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("running Colyseus: %w", err)
	}
	err = json.Unmarshal(out, &result)
	return result, err
}
