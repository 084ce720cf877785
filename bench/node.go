package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// A nodePeer is a package from npm and a script that measures it, installed in a directory.
// With no directory, the peer is not run.
type nodePeer struct{ name, dir string }

func installPeer(name, npmPackage string, script []byte) (nodePeer, error) {
	for _, tool := range []string{"node", "npm"} {
		if _, err := exec.LookPath(tool); err != nil {
			log.Printf("%s is not-run: there is no %s", name, tool)
			return nodePeer{}, nil
		}
	}
	dir, err := os.MkdirTemp("", "foretick-bench")
	if err != nil {
		return nodePeer{}, err
	}
	p := nodePeer{name, dir}
	if out, err := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", npmPackage).CombinedOutput(); err != nil {
		log.Printf("%s is not-run: npm install failed: %v\n%s", name, err, out)
		p.close()
		return nodePeer{}, nil
	}
	return p, os.WriteFile(p.script(), script, 0o600)
}

func (p nodePeer) script() string { return filepath.Join(p.dir, "peer.mjs") }

func (p nodePeer) close() {
	if p.dir != "" {
		_ = os.RemoveAll(p.dir) // it is temporary
	}
}

// askPeer runs a peer's script, and reads the JSON that it prints.
func askPeer[T any](p nodePeer, input []byte, argument int) (result T, err error) {
	cmd := exec.Command("node", p.script(), fmt.Sprint(argument))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("running %s: %w", p.name, err)
	}
	err = json.Unmarshal(out, &result)
	return result, err
}
