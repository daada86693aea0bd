// Package bind turns plain Go functions into Java's native methods.
//
// # Writing a native
//
// A native takes the method's receiver, unless the method is static, and then its arguments. It may take an [Env]
// before them, and may return an error after its result:
//
//	// private native int readBytes(byte[] buffer, int offset, int length)
//	func (n *Natives) readBytes(env bind.Env, stream bind.Object, buffer bind.Array[byte], offset, length int32) (int32, error)
//
//	// public static native double sqrt(double a)
//	math.Sqrt
//
// Parameters and results have these types. A named type serves in place of its underlying number or bool, so that a
// long can be a mem.Addr and an int a hostfs.FD.
//
//	Java                Go
//	boolean             bool
//	byte                int8, byte
//	char, short         uint16, int16
//	int                 int32, uint32
//	long                int64, uint64, uintptr
//	float, double       float32, float64
//	any reference       Object
//	int[] and the like  Array[int32] and the like
//	any other array     Objects
//	String              string: a null argument throws NullPointerException, and the native does not run
//	String              StringOrNull: "" stands for null
//	Class               *vmiface.Class: nil stands for null
//
// To throw, return what [Env.Throw] returns. Any error that a method of Env gives is passed on as it is: it is a pending
// exception or the end of the thread. An error of your own aborts the call from Go, and Java code cannot catch it.
//
// # Binding it
//
// A [Table] holds one class's natives by name, and a [Family] holds the tables of related classes. Package natives
// lists the families. A table is built only when one of its natives is first called.
//
//	func (n *Natives) Family() bind.Family {
//		return bind.Family{"java/io/FileInputStream": n.inputStream}
//	}
//
//	func (n *Natives) inputStream() bind.Table {
//		return bind.Table{
//			"readBytes":  n.readBytes,
//			"skip0":      bind.OneOf(n.skip17, n.skip21), // the releases differ, and the one that fits is taken
//			"close(I)V":  n.close,                        // a descriptor tells overloads apart, if types cannot
//			"initNative": bind.Nothing,
//			"isRemote":   bind.Constant(false),
//		}.OnErrno(bind.ThrowIO)
//	}
//
// Each function is checked against the method's descriptor at its first call. If it does not fit, calling the
// method throws an UnsatisfiedLinkError that shows both. The tests of package natives check every table against every JDK.
//
// # Objects and the collector
//
// The collector cannot see Go's variables, so it frees an object that only they refer to, at any allocation, call or
// wait. This package therefore roots every [Object] that a native receives, reads from a field or an array, allocates or
// gets back from a call, until the native returns. Its stores all have the write barrier. Three rules remain:
//
//   - Put the body of a long loop in [Env.Scope], so that its roots do not pile up.
//   - Do not keep an Object, or a slice of an array's elements, after the native returns. [Env.Keep] makes a lasting root.
//   - Wait, or make a system call that may, only inside [Env.Blocking]. Otherwise every collection waits too.
//
// [Object.Ref] and [Env.Thread] lead to package vmiface, where none of this is done for you. [Env.Root] leads back.
// Run a test with jitdemo's "-stress gc" to have the collector look for mistakes.
package bind
