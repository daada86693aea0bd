package vm

import (
	"bytes"
	"fmt"
	"math"
	"reflect"

	"github.com/jitvm/jitvm/vmiface"
)

const (
	objectType = "Ljava/lang/Object;"
	stringType = "Ljava/lang/String;"
)

// descriptorOf returns the descriptor of the Java type that a Go type stands for, or "" if there is none.
func descriptorOf(t reflect.Type) string {
	const maxDimensions = 255 // which also stops at a type that is a slice of itself
	prefix := ""
	for ; t.Kind() == reflect.Slice && len(prefix) < maxDimensions; t = t.Elem() {
		prefix += "["
	}
	switch t.Kind() {
	case reflect.Bool:
		return prefix + "Z"
	case reflect.Int8, reflect.Uint8:
		return prefix + "B"
	case reflect.Uint16:
		return prefix + "C"
	case reflect.Int16:
		return prefix + "S"
	case reflect.Int32, reflect.Int:
		return prefix + "I"
	case reflect.Int64:
		return prefix + "J"
	case reflect.Float32:
		return prefix + "F"
	case reflect.Float64:
		return prefix + "D"
	case reflect.String:
		return prefix + stringType
	}
	return ""
}

// toJava copies a value whose type has a descriptor. A reference is saved.
func (v *VM) toJava(t *vmiface.Thread, value reflect.Value) (vmiface.Value, error) {
	switch value.Kind() {
	case reflect.Bool:
		return vmiface.BoolValue(value.Bool()), nil
	case reflect.Uint8:
		return vmiface.IntValue(int32(int8(value.Uint()))), nil
	case reflect.Uint16:
		return vmiface.IntValue(int32(value.Uint())), nil
	case reflect.Int64:
		return vmiface.LongValue(value.Int()), nil
	case reflect.Float32:
		return vmiface.FloatValue(float32(value.Float())), nil
	case reflect.Float64:
		return vmiface.DoubleValue(value.Float()), nil
	case reflect.String:
		str, err := v.classes.NewString(t, value.String())
		return str.Value(), err
	case reflect.Slice:
		array, err := v.toArray(t, value)
		return array.Value(), err
	}
	if i := value.Int(); i < math.MinInt32 || i > math.MaxInt32 {
		return 0, fmt.Errorf("%d does not fit in a Java int", i)
	}
	return vmiface.IntValue(int32(value.Int())), nil
}

func (v *VM) toArray(t *vmiface.Thread, slice reflect.Value) (vmiface.Ref, error) {
	class, err := v.classes.Class(t, descriptorOf(slice.Type()))
	if err != nil {
		return vmiface.Null, err
	}
	array, err := t.NewArray(class, slice.Len())
	if err != nil {
		return vmiface.Null, err
	}
	if slice.Type().Elem().Kind() == reflect.Uint8 {
		copy(vmiface.Elements[byte](array), slice.Bytes())
		return array, nil
	}
	kind, mark := class.ElementKind(), t.Mark()
	for i := range slice.Len() {
		element, err := v.toJava(t, slice.Index(i))
		if err != nil {
			return vmiface.Null, err
		}
		t.Store(array, kind, kind.ElementOffset(i), element)
		t.Release(mark)
	}
	return array, nil
}

// fromJava copies a value into a Go variable. It writes only what differs, so that a slice that Java merely read can be
// shared between goroutines.
func (v *VM) fromJava(value vmiface.Value, into reflect.Value) {
	switch into.Kind() {
	case reflect.Bool:
		update(into.Bool(), value.Bool(), into.SetBool)
	case reflect.Uint8:
		update(into.Uint(), uint64(uint8(value)), into.SetUint)
	case reflect.Uint16:
		update(into.Uint(), uint64(uint16(value)), into.SetUint)
	case reflect.Int64:
		update(into.Int(), value.Long(), into.SetInt)
	case reflect.Float32:
		updateFloat(into, float64(value.Float()))
	case reflect.Float64:
		updateFloat(into, value.Double())
	case reflect.String:
		text := ""
		if value.Ref() != vmiface.Null {
			text = v.classes.GoString(value.Ref())
		}
		update(into.String(), text, into.SetString)
	case reflect.Slice:
		v.fromArray(value.Ref(), into)
	default:
		update(into.Int(), int64(value.Int()), into.SetInt)
	}
}

func update[T comparable](old, value T, set func(T)) {
	if old != value {
		set(value)
	}
}

func updateFloat(into reflect.Value, value float64) {
	if math.Float64bits(into.Float()) != math.Float64bits(value) {
		into.SetFloat(value)
	}
}

// fromArray fills a slice, which it first makes if it is nil and can be set.
func (v *VM) fromArray(array vmiface.Ref, slice reflect.Value) {
	if array == vmiface.Null {
		return
	}
	if slice.IsNil() && slice.CanSet() {
		slice.Set(reflect.MakeSlice(slice.Type(), array.Length(), array.Length()))
	}
	if slice.Type().Elem().Kind() == reflect.Uint8 {
		if elements := vmiface.Elements[byte](array); !bytes.Equal(slice.Bytes(), elements) {
			copy(slice.Bytes(), elements)
		}
		return
	}
	kind := v.rt.ClassOf(array).ElementKind()
	for i := range slice.Len() {
		v.fromJava(array.Load(kind, kind.ElementOffset(i)), slice.Index(i))
	}
}
