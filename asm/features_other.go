//go:build !amd64

package asm

import "golang.org/x/sys/cpu"

func hostHasSHA() bool { return cpu.ARM64.HasSHA1 && cpu.ARM64.HasSHA2 }
