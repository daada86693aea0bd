package mem

import (
	"sync"

	"golang.org/x/sys/unix"
)

// madvGuardInstall came with Linux 6.13.
const madvGuardInstall = 102

// markGuard makes pages fault without splitting their mapping, and reports whether it could.
func markGuard(pages []byte) bool {
	return heedsAdvice() && unix.Madvise(pages, madvGuardInstall) == nil
}

// heedsAdvice is false under qemu, which accepts any advice and ignores most.
var heedsAdvice = sync.OnceValue(func() bool { return unix.Madvise(nil, -1) != nil })
