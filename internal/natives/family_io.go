package natives

import "github.com/jitvm/jitvm/vmiface"

// An IOConfig says which files Java code may use.
type IOConfig struct{}

// ioState is the part of a Library that ioFamily uses.
type ioState struct {
	streams standardStreams
}

// ioFamily has the natives of files, compression and the modules beyond java.base.
func (l *Library) ioFamily(class, method string) vmiface.NativeFunc {
	switch class {
	case "java/io/FileInputStream":
		return l.fileInputStreamNative(method)
	case "java/io/FileOutputStream":
		return l.fileOutputStreamNative(method)
	}
	return nil
}
