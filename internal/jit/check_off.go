//go:build !jitcheck

package jit

const alwaysCheck = false
