// Package jni lets Java code in a VM call C: through JNI libraries and, on JDK 25, through java.lang.foreign.
//
//	v, err := vm.New(vm.WithJDK(home), vm.WithClassPath(jars...), jni.Enable())
//
// It needs a JDK's class library and linux/amd64 or linux/arm64, and no cgo. Importing it makes a program dynamically
// linked. C code has all the rights of the process, whatever the VM's other options grant; a fault in it ends the
// process, and cancellation waits for it to return.
package jni
