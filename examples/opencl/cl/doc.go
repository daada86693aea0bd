// Package cl is a small binding of OpenCL, which shows how one is built on package ffi.
//
// Each kind of object is a struct around one base, and has one Go value for each C pointer, which is released when it
// is dropped. Each property is a value of [Info], [IndexedInfo] or [ContextInfo] that knows its function and its type.
package cl
