package vmiface

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/codespace"
)

// Compile has a compiler serve a request for the host's architecture, and installs the code. A panic of the compiler is
// an error. If the cache is full, the error wraps codecache.ErrFull; Evict makes room.
func (rt *Runtime) Compile(compiler Compiler, req Request) (*Code, error) {
	req.Arch, _ = asm.Host()
	if rt.events.explainers.Load() > 0 {
		req.Positions, req.Decisions = true, true
	}
	compilation, took, err := rt.translate(compiler, req)
	if err != nil {
		return nil, err
	}
	return rt.install(req, compilation, took)
}

// Translate is Compile without the installation, for any architecture.
func (rt *Runtime) Translate(compiler Compiler, req Request) (*Compilation, error) {
	compilation, _, err := rt.translate(compiler, req)
	return compilation, err
}

// Install places a compilation in executable memory and has calls reach it, retiring the code that they reached before.
func (rt *Runtime) Install(req Request, c *Compilation) (*Code, error) { return rt.install(req, c, 0) }

// translate calls a compiler, times it, and tells listeners if it gives no code.
func (rt *Runtime) translate(compiler Compiler, req Request) (*Compilation, time.Duration, error) {
	if err := rt.code.Hold(); err != nil {
		return nil, 0, err
	}
	defer rt.code.Release()
	borrowed, err := rt.beginCompiling(req.Method)
	if err != nil {
		return nil, 0, fmt.Errorf("%v: %w", req.Method, err)
	}
	defer rt.endCompiling(borrowed)
	start := time.Now()
	c, err := compileSafely(compiler, req)
	took := time.Since(start)
	if err == nil {
		rt.noteMentions(c, borrowed)
		return c, took, nil
	}
	kind := Failed
	if errors.Is(err, ErrDeclined) {
		kind = Declined
	}
	rt.events.record(Event{Kind: kind, Request: req, Reason: err.Error(), Took: took})
	return c, took, fmt.Errorf("%v: %w", req.Method, err)
}

func compileSafely(compiler Compiler, req Request) (c *Compilation, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("compiler panic: %v\n%s", p, debug.Stack())
		}
	}()
	return compiler.Compile(req)
}

// install is Install, with the time that the compiler took for the event.
func (rt *Runtime) install(req Request, c *Compilation, took time.Duration) (*Code, error) {
	if err := rt.code.Hold(); err != nil {
		return nil, err
	}
	defer rt.code.Release()
	if err := rt.check(req, c); err != nil {
		rt.events.record(Event{Kind: Failed, Request: req, Reason: err.Error(), Took: took})
		return nil, fmt.Errorf("%v: %w", req.Method, err)
	}
	code := newCode(req, c.FrameSize)
	code.constants, code.assumptions = c.Constants, c.Assumptions
	code.sites.pack(c.Sites)
	replaced, err := rt.writeAndPublish(code, c)
	if err != nil {
		rt.events.record(Event{Kind: Discarded, Request: req, Compilation: c, Reason: err.Error(), Took: took})
		return nil, fmt.Errorf("%v: %w", req.Method, err)
	}
	rt.announce(code, replaced, c, took)
	return code, nil
}

func (rt *Runtime) check(req Request, c *Compilation) error {
	switch {
	case req.Method == nil || req.Method.class.rt != rt:
		return errors.New("not a method of this runtime")
	case c == nil:
		return codespace.ErrNoCode
	case !slices.IsSortedFunc(c.Sites, func(a, b Site) int { return cmp.Compare(a.Offset, b.Offset) }):
		return errors.New("sites are out of order")
	case rt.resumer == nil && slices.ContainsFunc(c.Sites, func(s Site) bool { return s.State != nil }):
		return errors.New("frame states need a Host that is a Resumer")
	}
	return cmp.Or(codespace.CheckCode(c.Code), codespace.CheckFrameSize(c.FrameSize))
}

// writeAndPublish returns the code that calls reached before, or nil. After an error the code has no memory and no roots.
func (rt *Runtime) writeAndPublish(code *Code, c *Compilation) (replaced *Code, err error) {
	if err := rt.code.Write(&code.block, c.Code); err != nil {
		return nil, err
	}
	replaced, err = rt.publishIfValid(code, c)
	if err != nil {
		return nil, errors.Join(err, rt.code.Discard(&code.block))
	}
	return replaced, nil
}

// publishIfValid switches the method to the code, unless an assumption is broken or a class is gone. The lock keeps that
// from happening between the check and the moment that the code is listed.
func (rt *Runtime) publishIfValid(code *Code, c *Compilation) (replaced *Code, err error) {
	rt.lockBetweenDecisions()
	defer rt.hierarchy.Unlock()
	if code.request.Method.class.group.Unloaded() {
		return nil, ErrUnloaded
	}
	if c.Pins != nil && slices.ContainsFunc(c.Pins.groups, (*Group).Unloaded) {
		return nil, ErrStale
	}
	for _, a := range code.assumptions {
		if rt.dependentsOf(a) == nil || !a.holds() {
			return nil, ErrStale
		}
	}
	code.weak = rt.mentionsOf(code.request.Method, c)
	rt.holdRoots(code, c.Roots)
	old, err := rt.code.Publish(&code.block)
	if err != nil {
		code.freeRoots()
		return nil, err
	}
	if code.weak != nil {
		rt.groups.weakCode = append(rt.groups.weakCode, code)
	}
	for _, a := range code.assumptions {
		rt.dependentsOf(a).add(code)
	}
	return codeOf(old), nil
}

// announce tells of code that is now in use, and retires what it has replaced.
func (rt *Runtime) announce(code, replaced *Code, c *Compilation, took time.Duration) {
	rt.events.record(Event{Kind: Compiled, Request: code.request, Code: code, Compilation: c, Took: took})
	if replaced != nil {
		replaced.Retire("replaced")
	}
}
