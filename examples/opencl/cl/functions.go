//go:build linux && (amd64 || arm64)

package cl

import (
	"errors"
	"fmt"

	"github.com/jitvm/jitvm/ffi"
)

type pointer = ffi.Pointer

var (
	getPlatformIDs = ffi.Declare[func(n uint32, out []pointer, found *uint32) (Status, error)](library, "clGetPlatformIDs")
	getDeviceIDs   = ffi.Declare[func(p *Platform, kinds uint64, n uint32, out []pointer, found *uint32) (Status, error)](library, "clGetDeviceIDs")
	createContext  = ffi.Declare[func(properties []pointer, n uint32, devices []pointer, notify, data pointer, s *Status) (pointer, error)](library, "clCreateContext")
	createQueue    = ffi.Declare[func(c *Context, d *Device, properties uint64, s *Status) (pointer, error)](library, "clCreateCommandQueue")
	createBuffer   = ffi.Declare[func(c *Context, flags uint64, size Size, host []float32, s *Status) (pointer, error)](library, "clCreateBuffer")
	createProgram  = ffi.Declare[func(c *Context, n uint32, sources []pointer, lengths []Size, s *Status) (pointer, error)](library, "clCreateProgramWithSource")
	buildProgram   = ffi.Declare[func(p *Program, n uint32, devices []pointer, options string, notify, data pointer) (Status, error)](library, "clBuildProgram")
	createKernel   = ffi.Declare[func(p *Program, name string, s *Status) (pointer, error)](library, "clCreateKernel")
	setKernelArg   = ffi.Declare[func(k *Kernel, index uint32, size Size, value *pointer) (Status, error)](library, "clSetKernelArg")
	enqueueKernel  = ffi.Declare[func(q *Queue, k *Kernel, dimensions uint32, offset, global, local *Size, n uint32, wait, event pointer) (Status, error)](library, "clEnqueueNDRangeKernel")
	enqueueRead    = ffi.Declare[func(q *Queue, b *Buffer, blocking uint32, offset, size Size, out []float32, n uint32, wait, event pointer) (Status, error)](library, "clEnqueueReadBuffer")
)

const floatSize = 4

// list asks a function for the number of its objects and then for them. The status none stands for an empty list.
func list[T any](kind *ffi.Kind[T], function string, none Status, call func(uint32, []pointer, *uint32) (Status, error)) ([]*T, error) {
	var n uint32
	status, err := call(0, nil, &n)
	if err == nil && (status == none || status == 0 && n == 0) {
		return nil, nil
	}
	if err := checked(function)(status, err); err != nil {
		return nil, err
	}
	pointers := make([]pointer, n)
	if err := checked(function)(call(n, pointers, nil)); err != nil {
		return nil, err
	}
	return borrowAll(kind, pointers)
}

// Platforms returns the installed implementations.
func Platforms() ([]*Platform, error) {
	return list(platforms, "clGetPlatformIDs", PlatformNotFound, getPlatformIDs.Func())
}

// Devices returns the platform's devices.
func (p *Platform) Devices() ([]*Device, error) {
	const all = 0xFFFFFFFF
	return list(devices, "clGetDeviceIDs", DeviceNotFound, func(n uint32, out []pointer, found *uint32) (Status, error) {
		return getDeviceIDs.Func()(p, all, n, out, found)
	})
}

// NewContext returns a context with just this device.
func (d *Device) NewContext() (c *Context, err error) {
	platform, err := DevicePlatform.Of(d)
	if err != nil {
		return nil, err
	}
	err = d.Use(func(device pointer) error {
		c, err = create(contexts, "clCreateContext", func(s *Status) (pointer, error) {
			return createContext.Func()([]pointer{ContextPlatform, platform.Pointer(), 0}, 1, []pointer{device}, 0, 0, s)
		})
		return err
	})
	return c, err
}

// NewQueue returns an in-order queue.
func (c *Context) NewQueue(d *Device) (*Queue, error) {
	return create(queues, "clCreateCommandQueue", func(s *Status) (pointer, error) { return createQueue.Func()(c, d, 0, s) })
}

// NewBuffer returns a buffer with a copy of the numbers.
func (c *Context) NewBuffer(numbers []float32) (*Buffer, error) {
	const readWrite, copyHost = 1 << 0, 1 << 5
	return create(buffers, "clCreateBuffer", func(s *Status) (pointer, error) {
		return createBuffer.Func()(c, readWrite|copyHost, Size(floatSize*len(numbers)), numbers, s)
	})
}

// Build compiles a program. If the source is at fault, the error has the compiler's messages.
func (c *Context) Build(source string) (*Program, error) {
	var arena ffi.Arena
	defer arena.Close()
	text, err := arena.Text(source)
	if err != nil {
		return nil, err
	}
	p, err := create(programs, "clCreateProgramWithSource", func(s *Status) (pointer, error) {
		return createProgram.Func()(c, 1, []pointer{text}, nil, s)
	})
	if err != nil {
		return nil, err
	}
	err = checked("clBuildProgram")(buildProgram.Func()(p, 0, nil, "-cl-kernel-arg-info", 0, 0))
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status == BuildProgramFailure {
		err = errors.Join(err, c.buildLogs(p))
	}
	if err != nil {
		return nil, errors.Join(err, p.Release())
	}
	return p, nil
}

func (c *Context) buildLogs(p *Program) error {
	all, err := ContextDevices.Of(c)
	for _, d := range all {
		log, failure := ProgramBuildLog.Of(p, d)
		err = errors.Join(err, failure, errors.New(log))
	}
	return err
}

// Kernel returns one of the program's kernels.
func (p *Program) Kernel(name string) (*Kernel, error) {
	return create(kernels, "clCreateKernel", func(s *Status) (pointer, error) { return createKernel.Func()(p, name, s) })
}

// Run queues a kernel for n work items.
func (q *Queue) Run(k *Kernel, n Size, args ...*Buffer) error { return q.run(k, n, 0, args) }

// run keeps each argument in use until the kernel is queued, because only then does OpenCL retain it.
func (q *Queue) run(k *Kernel, n Size, index uint32, args []*Buffer) error {
	if len(args) == 0 {
		return checked("clEnqueueNDRangeKernel")(enqueueKernel.Func()(q, k, 1, nil, &n, nil, 0, 0, 0))
	}
	return args[0].Use(func(buffer pointer) error {
		const pointerSize = 8
		if err := checked("clSetKernelArg")(setKernelArg.Func()(k, index, pointerSize, &buffer)); err != nil {
			return fmt.Errorf("argument %d: %w", index, err)
		}
		return q.run(k, n, index+1, args[1:])
	})
}

// Read waits for the queue and copies a buffer.
func (q *Queue) Read(b *Buffer) ([]float32, error) {
	size, err := BufferSize.Of(b)
	if err != nil {
		return nil, err
	}
	numbers := make([]float32, size/floatSize)
	return numbers, checked("clEnqueueReadBuffer")(enqueueRead.Func()(q, b, 1, 0, size, numbers, 0, 0, 0))
}
