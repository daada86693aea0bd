//go:build linux && (amd64 || arm64)

package cl

// ContextPlatform is the key of a context's platform in ContextProperties.
const ContextPlatform = 0x1084

// The properties, with the ids of the OpenCL specification.
var (
	PlatformVersion = info[Platform]("clGetPlatformInfo", 0x0901, text)
	PlatformName    = info[Platform]("clGetPlatformInfo", 0x0902, text)

	DeviceMaxComputeUnits  = info[Device]("clGetDeviceInfo", 0x1002, number[uint32])
	DeviceMaxWorkGroupSize = info[Device]("clGetDeviceInfo", 0x1004, number[Size])
	DeviceMaxWorkItemSizes = info[Device]("clGetDeviceInfo", 0x1005, numbers[Size])
	DeviceGlobalMemSize    = info[Device]("clGetDeviceInfo", 0x101F, number[uint64])
	DeviceName             = info[Device]("clGetDeviceInfo", 0x102B, text)
	DevicePlatform         = info[Device]("clGetDeviceInfo", 0x1031, object(platforms))

	ContextReferenceCount = info[Context]("clGetContextInfo", 0x1080, number[uint32])
	ContextDevices        = info[Context]("clGetContextInfo", 0x1081, objects(devices))
	ContextProperties     = info[Context]("clGetContextInfo", 0x1082, properties)

	QueueContext = info[Queue]("clGetCommandQueueInfo", 0x1090, object(contexts))
	QueueDevice  = info[Queue]("clGetCommandQueueInfo", 0x1091, object(devices))

	BufferSize    = info[Buffer]("clGetMemObjectInfo", 0x1102, number[Size])
	BufferContext = info[Buffer]("clGetMemObjectInfo", 0x1106, object(contexts))

	ProgramReferenceCount = info[Program]("clGetProgramInfo", 0x1160, number[uint32])
	ProgramSource         = info[Program]("clGetProgramInfo", 0x1164, numbers[byte])
	ProgramBuildStatus    = inContext[Program, Device]("clGetProgramBuildInfo", 0x1181, number[int32])
	ProgramBuildLog       = inContext[Program, Device]("clGetProgramBuildInfo", 0x1183, text)

	KernelNumArgs       = info[Kernel]("clGetKernelInfo", 0x1191, number[uint32])
	KernelProgram       = info[Kernel]("clGetKernelInfo", 0x1194, object(programs))
	KernelArgName       = indexed[Kernel]("clGetKernelArgInfo", 0x119A, text)
	KernelWorkGroupSize = inContext[Kernel, Device]("clGetKernelWorkGroupInfo", 0x11B0, number[Size])
)
