package natives

import (
	"io"

	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	ioException   = "java/io/IOException"
	badDescriptor = "Bad file descriptor"
)

func (l *Library) fileOutputStreamNative(method string) vmiface.NativeFunc {
	switch method {
	case "write(IZ)V":
		return l.writeByte
	case "writeBytes([BIIZ)V":
		return l.writeBytes
	}
	return nil
}

func (l *Library) fileInputStreamNative(method string) vmiface.NativeFunc {
	switch method {
	case "read0()I":
		return l.readByte
	case "readBytes([BII)I":
		return l.readBytes
	}
	return nil
}

// descriptorOf returns the number of the file that a FileInputStream or FileOutputStream has open.
func (l *Library) descriptorOf(stream vmiface.Ref, class string) int32 {
	c := l.rt.ClassOf(stream)
	for c.Name() != class {
		c = c.Super()
	}
	descriptor := c.Field("fd").Get(stream).Ref()
	return loader.FindField(l.rt.ClassOf(descriptor), "fd", "I").Get(descriptor).Int()
}

// byteRange views the part of a byte array that three arguments name: the array, an offset and a length.
func (l *Library) byteRange(t *vmiface.Thread, args []vmiface.Value) ([]byte, error) {
	array, offset, length := args[0].Ref(), int(args[1].Int()), int(args[2].Int())
	if array == vmiface.Null {
		return nil, nullPointer(t)
	}
	if offset < 0 || length < 0 || offset+length > array.Length() {
		return nil, l.classes.Throw(t, "java/lang/IndexOutOfBoundsException", "")
	}
	return vmiface.Elements[byte](array)[offset:][:length], nil
}

func (l *Library) writeByte(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	return 0, l.write(t, args[0].Ref(), []byte{byte(args[1])})
}

func (l *Library) writeBytes(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	data, err := l.byteRange(t, args[1:])
	if len(data) == 0 {
		return 0, err
	}
	return 0, l.write(t, args[0].Ref(), data)
}

func (l *Library) write(t *vmiface.Thread, stream vmiface.Ref, data []byte) error {
	var w io.Writer
	switch l.descriptorOf(stream, "java/io/FileOutputStream") {
	case 1:
		w = l.config.Stdout
	case 2:
		w = l.config.Stderr
	default:
		return l.classes.Throw(t, ioException, badDescriptor)
	}
	if err := l.streams.write(t, w, data); err != nil {
		return l.classes.Throw(t, ioException, err.Error())
	}
	return nil
}

func (l *Library) readByte(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	var b [1]byte
	n, err := l.read(t, args[0].Ref(), b[:])
	if n == 1 {
		n = int32(b[0])
	}
	return vmiface.IntValue(n), err
}

func (l *Library) readBytes(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	buffer, err := l.byteRange(t, args[1:])
	if len(buffer) == 0 {
		return 0, err
	}
	n, err := l.read(t, args[0].Ref(), buffer)
	return vmiface.IntValue(n), err
}

// read returns -1 at the end of the input.
func (l *Library) read(t *vmiface.Thread, stream vmiface.Ref, buffer []byte) (int32, error) {
	if l.descriptorOf(stream, "java/io/FileInputStream") != 0 {
		return 0, l.classes.Throw(t, ioException, badDescriptor)
	}
	var n int
	var failure error
	err := t.Sleep(vmiface.Forever, func() bool {
		n, failure = l.streams.poll(t, l.config.Stdin, buffer)
		return n > 0 || failure != nil
	})
	switch {
	case failure == io.EOF:
		return -1, nil
	case failure != nil:
		return 0, l.classes.Throw(t, ioException, failure.Error())
	}
	return int32(n), err
}
