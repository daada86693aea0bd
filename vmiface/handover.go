//go:build !race

package vmiface

// A handover matters only to the race detector.
type handover struct{}

func (*handover) pass() {}
