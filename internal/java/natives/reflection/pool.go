package reflection

import (
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	constantPoolClass = "jdk/internal/reflect/ConstantPool"
	wrongTag          = "Wrong type at constant pool index"
)

// constantPool returns the object through which the library reads the constants that annotations refer to.
func (k *Maker) constantPool(c *vmiface.Class) bind.Object {
	if c.IsArray() || c.Kind() != vmiface.Reference {
		return bind.Null
	}
	pool := k.allocate(constantPoolClass)
	set(k, pool, "constantPoolOop", bind.Mirror(c))
	return pool
}

// constantPoolTable has what annotations need. The class's other natives serve only the JDK's own tests. Each is passed
// the field constantPoolOop, which is the Class object of the pool's owner.
func constantPoolTable() bind.Table {
	return bind.Table{
		"getSize0":     func(env bind.Env, _, owner bind.Object) int32 { return int32(poolOf(env, owner).Len()) },
		"getIntAt0":    numberAt[int32](classfile.TagInteger),
		"getLongAt0":   numberAt[int64](classfile.TagLong),
		"getFloatAt0":  numberAt[float32](classfile.TagFloat),
		"getDoubleAt0": numberAt[float64](classfile.TagDouble),
		"getStringAt0": textAt(classfile.TagString),
		"getUTF8At0":   textAt(classfile.TagUTF8),
	}
}

func poolOf(env bind.Env, owner bind.Object) *classfile.Pool {
	return &loader.Of(env.Mirrored(owner)).File.Pool
}

func checkEntry(env bind.Env, pool *classfile.Pool, index int, tag classfile.Tag) error {
	if index < 1 || index >= pool.Len() {
		return env.Throw(illegalArgument, "Constant pool index out of bounds")
	}
	if pool.Tag(index) != tag {
		return env.Throw(illegalArgument, wrongTag)
	}
	return nil
}

func numberAt[T bind.Primitive](tag classfile.Tag) bind.Native {
	codec := bind.CodecOf[T]()
	return func(env bind.Env, _, owner bind.Object, index int32) (number T, err error) {
		pool := poolOf(env, owner)
		if err := checkEntry(env, pool, int(index), tag); err != nil {
			return number, err
		}
		return codec.Decode(vmiface.Value(pool.Bits(int(index)))), nil
	}
}

func textAt(tag classfile.Tag) bind.Native {
	return func(env bind.Env, _, owner bind.Object, index int32) (bind.Object, error) {
		pool := poolOf(env, owner)
		if err := checkEntry(env, pool, int(index), tag); err != nil {
			return bind.Null, err
		}
		return intern(env, pool.Text(int(index)))
	}
}
