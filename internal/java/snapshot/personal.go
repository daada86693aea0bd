package snapshot

import (
	"strings"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// Marker is in the value of each property that the VM of a capture has of its own, so that a copy of one shows.
const Marker = "jitvm-personal"

// personal reports whether a class, or the one that it is nested in, holds something of one VM's own.
func personal(class string) bool {
	outer, _, _ := strings.Cut(class, "$")
	switch outer {
	case "java/lang/System", "jdk/internal/misc/VM", "jdk/internal/util/StaticProperty", "jdk/internal/util/SystemProps", // properties
		"java/io/File", "java/io/UnixFileSystem", "java/io/FileSystem", "java/nio/charset/Charset", "java/util/Locale",
		"sun/util/locale/BaseLocale",                                                    // which keeps the default locale
		"java/io/FileDescriptor", "java/io/FileInputStream", "java/io/FileOutputStream", // streams
		"java/lang/Thread", "java/lang/ref/Reference", "java/lang/ref/Finalizer", // threads
		"jdk/internal/ref/CleanerFactory", "jdk/internal/misc/InnocuousThread",
		"java/util/concurrent/ConcurrentHashMap",           // the number of processors
		"java/lang/invoke/MethodHandleNatives",             // it tells class VM that method handles work
		"java/lang/Terminator", "jdk/internal/misc/Signal": // signals
		return true
	}
	return false
}

// unsavable lists the classes whose instances stand for something outside the heap.
var unsavable = []string{
	"java/lang/Thread", "java/lang/ThreadGroup", "java/lang/Throwable", "java/io/FileDescriptor", "java/nio/MappedByteBuffer",
	"java/lang/invoke/MemberName", "java/lang/reflect/Executable", "java/lang/reflect/Field", "java/util/IdentityHashMap",
}

// The system class loader is saved with the class path of the bundle, unless that is empty, which means the working directory.
const (
	classPathProperty = "java.class.path"
	loadersClass      = "jdk/internal/loader/ClassLoaders"
	classPathClass    = "jdk/internal/loader/URLClassPath"
)

func classPathOf(env bind.Env) (bind.Object, error) {
	text, err := env.CallStatic("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", classPathProperty)
	if err != nil {
		return bind.Null, err
	}
	return text.Object(), nil
}

func systemLoader(env bind.Env) (bind.Object, error) {
	loaders, err := env.Class(loadersClass)
	if err != nil {
		return bind.Null, err
	}
	return bind.GetStatic[bind.Object](env, loaders, "APP_LOADER"), nil
}

// makeDomains returns the class path and its ProtectionDomains, or nothing if it is the VM's own.
func makeDomains(env bind.Env) (classPath string, domains []vmiface.Ref, err error) {
	text, err := classPathOf(env)
	if err != nil {
		return "", nil, err
	}
	classPath = env.Classes().GoString(text.Ref())
	if strings.Contains(classPath, Marker) {
		return "", nil, nil
	}
	object, err := systemLoader(env)
	if err != nil {
		return "", nil, err
	}
	l, err := env.Classes().LoaderOf(env.Thread(), object.Ref())
	if err != nil {
		return "", nil, err
	}
	domains, err = l.Domains(env.Thread())
	return classPath, domains, err
}

// setClassPath gives the system class loader the VM's class path, unless that is the saved one.
func setClassPath(env bind.Env, saved string) error {
	const skipCanonicalization = false
	text, err := classPathOf(env)
	if err != nil || saved != "" && saved == env.Classes().GoString(text.Ref()) {
		return err
	}
	path, err := env.New(classPathClass, "(Ljava/lang/String;Z)V", text, skipCanonicalization)
	if err != nil {
		return err
	}
	object, err := systemLoader(env)
	if err == nil {
		bind.Set(env, object, "ucp", path)
	}
	return err
}

// The order in which Set.of and Map.of iterate is random, by these two fields. Looking up does not depend on them.
const (
	saltedClass             = "java/util/ImmutableCollections"
	saltField, reverseField = "SALT32L", "REVERSE"
)
