//go:build linux && (amd64 || arm64)

// Opencl lists the machine's OpenCL platforms and devices, and adds two vectors on each device. On Debian, the packages
// ocl-icd-libopencl1 and pocl-opencl-icd make the processor a device.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jitvm/jitvm/examples/opencl/cl"
)

const source = `kernel void add(global const float *a, global const float *b, global float *sum) {
	size_t i = get_global_id(0);
	sum[i] = a[i] + b[i];
}`

func main() {
	if err := run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "opencl:", err)
		os.Exit(1)
	}
}

func run(out io.Writer) error {
	platforms, err := cl.Platforms()
	if err != nil {
		return err
	}
	if len(platforms) == 0 {
		return errors.New("no OpenCL platform is installed")
	}
	for _, platform := range platforms {
		name, nameErr := cl.PlatformName.Of(platform)
		devices, err := platform.Devices()
		if err := errors.Join(nameErr, err); err != nil {
			return err
		}
		fmt.Fprintln(out, name)
		for _, device := range devices {
			name, nameErr := cl.DeviceName.Of(device)
			units, unitsErr := cl.DeviceMaxComputeUnits.Of(device)
			sum, err := add(device, []float32{1, 2, 3, 4}, []float32{10, 20, 30, 40})
			if err := errors.Join(nameErr, unitsErr, err); err != nil {
				return err
			}
			fmt.Fprintf(out, "  %s, %d compute units: %v\n", name, units, sum)
		}
	}
	return nil
}

// add releases nothing: each object goes when Go collects it.
func add(device *cl.Device, a, b []float32) ([]float32, error) {
	context, err := device.NewContext()
	if err != nil {
		return nil, err
	}
	queue, err := context.NewQueue(device)
	if err != nil {
		return nil, err
	}
	program, err := context.Build(source)
	if err != nil {
		return nil, err
	}
	kernel, err := program.Kernel("add")
	if err != nil {
		return nil, err
	}
	var buffers [3]*cl.Buffer
	for i, numbers := range [][]float32{a, b, make([]float32, len(a))} {
		if buffers[i], err = context.NewBuffer(numbers); err != nil {
			return nil, err
		}
	}
	if err := queue.Run(kernel, cl.Size(len(a)), buffers[:]...); err != nil {
		return nil, err
	}
	return queue.Read(buffers[2])
}
