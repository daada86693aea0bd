package hostfs

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The system calls here never wait, so they do not tell Go's scheduler. It would wake its monitor for each, and give the
// processor to another of the system's threads if one took a few microseconds, as sending on the loopback interface does.
// They go through package syscall, since package unix adds three frames to each.

func counted(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func readNow(host int, p []byte) (int, error) {
	return counted(syscall.RawSyscall6(unix.SYS_READ, uintptr(host), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), 0, 0, 0))
}

func readvNow(host int, pieces [][]byte) (int, error) { return vectored(unix.SYS_READV, host, pieces) }

func writevNow(host int, pieces [][]byte) (int, error) {
	return vectored(unix.SYS_WRITEV, host, pieces)
}

func vectored(call uintptr, host int, pieces [][]byte) (int, error) {
	vector := make([]unix.Iovec, 0, 16)
	for _, piece := range pieces {
		v := unix.Iovec{Base: unsafe.SliceData(piece)}
		v.SetLen(len(piece))
		vector = append(vector, v)
	}
	return counted(syscall.RawSyscall6(call, uintptr(host), uintptr(unsafe.Pointer(unsafe.SliceData(vector))), uintptr(len(vector)), 0, 0, 0))
}

func pollNow(host int, events int16) int16 {
	query := unix.PollFd{Fd: int32(host), Events: events}
	var now unix.Timespec
	_ = restart(func() error { // with good arguments there is no other failure
		_, err := counted(syscall.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&query)), 1, uintptr(unsafe.Pointer(&now)), 0, 0, 0))
		return err
	})
	return query.Revents
}

func epollNow(host int, events []unix.EpollEvent) (int, error) {
	return counted(syscall.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(host), uintptr(unsafe.Pointer(unsafe.SliceData(events))), uintptr(len(events)), 0, 0, 0))
}
