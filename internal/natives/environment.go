package natives

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/vmiface"
)

func (l *Library) environmentNative(method string) vmiface.NativeFunc {
	switch method {
	case "vmProperties()[Ljava/lang/String;":
		return l.vmProperties
	case "environ()[[B":
		return l.environ
	}
	return nil
}

func (l *Library) vmProperties(t *vmiface.Thread, _ []vmiface.Value) (vmiface.Value, error) {
	properties := map[string]string{
		"java.vm.name": "jitvm", "java.version": "17", "java.specification.version": "17", "file.encoding": "UTF-8",
		"file.separator": "/", "path.separator": ":", "line.separator": "\n",
		"os.name": strings.NewReplacer("linux", "Linux", "darwin", "Mac OS X", "freebsd", "FreeBSD").Replace(runtime.GOOS),
		"os.arch": strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),
	}
	maps.Copy(properties, l.config.Properties)
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, key, properties[key])
	}
	return reference(l.newArrayOf(t, stringClass, len(pairs), func(i int) (vmiface.Ref, error) {
		return l.classes.NewString(t, pairs[i])
	}))
}

func (l *Library) environ(t *vmiface.Thread, _ []vmiface.Value) (vmiface.Value, error) {
	var pairs []string
	for _, variable := range l.config.Env {
		if name, value, ok := strings.Cut(variable, "="); ok {
			pairs = append(pairs, name, value)
		}
	}
	return reference(l.newArrayOf(t, "[B", len(pairs), func(i int) (vmiface.Ref, error) {
		bytes, err := t.NewArray(l.classes.Primitive(vmiface.Byte).Array(), len(pairs[i]))
		if err == nil {
			copy(vmiface.Elements[byte](bytes), pairs[i])
		}
		return bytes, err
	}))
}
