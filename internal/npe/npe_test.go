package npe

import (
	"testing"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/classfile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test program NullMessages compares many more messages with HotSpot's.
func TestMessage(t *testing.T) {
	b := classfile.NewBuilder(classfile.Public, "A", "java/lang/Object")
	name := b.UTF8("values")
	b.Method(classfile.Static, "f", "(J[I)I").Load("[I", 2).Int(0).Op(bytecode.Swap, bytecode.Arraylength).Return("I")
	data, err := b.Bytes()
	require.NoError(t, err)
	class, err := classfile.Parse(data)
	require.NoError(t, err)
	method := &class.Methods[0]
	pc := len(method.Code.Bytes) - 2

	assert.Equal(t, `Cannot read the array length because "<parameter2>" is null`, Message(class.Pool, method, pc))
	for _, other := range []int{-1, 0, pc + 1, pc + 2} {
		assert.Empty(t, Message(class.Pool, method, other))
	}
	assert.Empty(t, Message(class.Pool, nil, pc))

	table := []byte{0, 1, 0, 0, 0, byte(pc), 0, byte(name), 0, 0, 0, 2}
	method.Code.Attributes = classfile.Attributes{{Name: "LocalVariableTable", Data: table}}
	assert.Equal(t, `Cannot read the array length because "values" is null`, Message(class.Pool, method, pc))
	method.Code.Attributes[0].Data = table[:7]
	assert.Contains(t, Message(class.Pool, method, pc), "<parameter2>")
}
