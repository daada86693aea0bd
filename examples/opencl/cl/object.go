//go:build linux && (amd64 || arm64)

package cl

import (
	"fmt"

	"github.com/jitvm/jitvm/ffi"
)

var library = ffi.Open("libOpenCL.so.1")

// An Error is a status other than CL_SUCCESS.
type Error struct {
	Function string
	Status   Status
}

// A Status is a cl_int that reports success or an error.
type Status int32

// The statuses that callers tell apart.
const (
	DeviceNotFound      Status = -1
	BuildProgramFailure Status = -11
	PlatformNotFound    Status = -1001
)

func (e *Error) Error() string { return fmt.Sprintf("%s: OpenCL error %d", e.Function, e.Status) }

// checked returns a function that makes one error of a downcall's two results.
func checked(function string) func(Status, error) error {
	return func(status Status, err error) error {
		if err == nil && status != 0 {
			return &Error{function, status}
		}
		return err
	}
}

// base is in every kind of object. It brings Release, Use and Pointer.
type base struct{ ffi.Object }

// The kinds of object.
type (
	Platform struct{ base }
	Device   struct{ base }
	Context  struct{ base }
	Queue    struct{ base }
	Buffer   struct{ base }
	Program  struct{ base }
	Kernel   struct{ base }
)

var (
	platforms = ffi.NewKind[Platform](nil, nil)
	devices   = ffi.NewKind[Device](counting("Device"))
	contexts  = ffi.NewKind[Context](counting("Context"))
	queues    = ffi.NewKind[Queue](counting("CommandQueue"))
	buffers   = ffi.NewKind[Buffer](counting("MemObject"))
	programs  = ffi.NewKind[Program](counting("Program"))
	kernels   = ffi.NewKind[Kernel](counting("Kernel"))
)

func counting(kind string) (retain, release func(ffi.Pointer) error) {
	declare := func(name string) func(ffi.Pointer) error {
		function := ffi.Declare[func(ffi.Pointer) (Status, error)](library, name)
		return func(p ffi.Pointer) error { return checked(name)(function.Func()(p)) }
	}
	return declare("clRetain" + kind), declare("clRelease" + kind)
}

// create adopts the result of a function whose last parameter receives its status.
func create[T any](kind *ffi.Kind[T], function string, call func(*Status) (ffi.Pointer, error)) (*T, error) {
	var status Status
	p, err := call(&status)
	if err := checked(function)(status, err); err != nil {
		return nil, err
	}
	return kind.Adopt(p)
}

func borrowAll[T any](kind *ffi.Kind[T], pointers []ffi.Pointer) (objects []*T, err error) {
	objects = make([]*T, len(pointers))
	for i, p := range pointers {
		if objects[i], err = kind.Borrow(p); err != nil {
			return nil, err
		}
	}
	return objects, nil
}
