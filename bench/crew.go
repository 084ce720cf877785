package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A crew is the other process, which plays the clients one order at a time, so
// that this one's CPU time is the server's alone.
type crew struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	answers *bufio.Scanner
	failed  bool
}

func hire(scene string, clients int, address string) (*crew, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &crew{cmd: exec.Command(self)}
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), fmt.Sprintf("%s=%s %d %s", roleVariable, scene, clients, address)), os.Stderr
	if c.orders, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.answers = bufio.NewScanner(out)
	return c, c.cmd.Start()
}

func (c *crew) order(order string) string {
	if _, err := fmt.Fprintln(c.orders, order); err != nil || !c.answers.Scan() {
		c.failed = true
	}
	return c.answers.Text()
}

func (c *crew) dismiss() error {
	_ = c.orders.Close() // which ends it; Wait says how
	return c.cmd.Wait()
}
