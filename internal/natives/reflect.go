package natives

import "github.com/jitvm/jitvm/vmiface"

func (l *Library) arrayNative(method string) vmiface.NativeFunc {
	switch method {
	case "getLength(Ljava/lang/Object;)I":
		return l.getLength
	case "newArray(Ljava/lang/Class;I)Ljava/lang/Object;":
		return l.newArray
	}
	return nil
}

func (l *Library) getLength(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	array := args[0].Ref()
	if array == vmiface.Null {
		return 0, nullPointer(t)
	}
	if !l.rt.ClassOf(array).IsArray() {
		return 0, l.classes.Throw(t, illegalArgument, "Argument is not an array")
	}
	return vmiface.IntValue(int32(array.Length())), nil
}

func (l *Library) newArray(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	if args[0].Ref() == vmiface.Null {
		return 0, nullPointer(t)
	}
	element := l.rt.Mirrored(args[0].Ref())
	if element.Kind() == vmiface.Void {
		return 0, l.classes.Throw(t, illegalArgument, "")
	}
	c, err := l.classes.ArrayOf(t, element)
	if err != nil {
		return 0, err
	}
	return reference(t.NewArray(c, int(args[1].Int())))
}
