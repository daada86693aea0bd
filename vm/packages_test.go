package vm_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vm"
)

// selfDescribing returns a class whose method describe gives its package's title, version and sealing, and its code source.
func selfDescribing(t *testing.T, name string) []byte {
	const builder, class, pkg = "java/lang/StringBuilder", "java/lang/Class", "java/lang/Package"
	b := classfile.NewBuilder(classfile.Public|classfile.Super, name, "java/lang/Object")
	c := b.Method(classfile.Public|classfile.Static, "describe", "()Ljava/lang/String;")
	call := func(class, method, descriptor string) { c.Member(bytecode.Invokevirtual, class, method, descriptor) }
	c.Type(bytecode.New, builder).Op(bytecode.Dup).Member(bytecode.Invokespecial, builder, "<init>", "()V")
	for _, getter := range [][2]string{{"getSpecificationTitle", "Ljava/lang/String;"}, {"getImplementationVersion", "Ljava/lang/String;"}, {"isSealed", "Z"}} {
		c.Type(bytecode.Ldc, name)
		call(class, "getPackage", "()L"+pkg+";")
		call(pkg, getter[0], "()"+getter[1])
		call(builder, "append", "("+getter[1]+")L"+builder+";")
		c.Int('|')
		call(builder, "append", "(C)L"+builder+";")
	}
	c.Type(bytecode.Ldc, name)
	call(class, "getProtectionDomain", "()Ljava/security/ProtectionDomain;")
	call("java/security/ProtectionDomain", "getCodeSource", "()Ljava/security/CodeSource;")
	call("java/security/CodeSource", "getLocation", "()Ljava/net/URL;")
	call(builder, "append", "(Ljava/lang/Object;)L"+builder+";")
	call(builder, "toString", "()Ljava/lang/String;")
	c.Op(bytecode.Areturn)
	data, err := b.Bytes()
	require.NoError(t, err)
	return data
}

func writeDescribingJar(t *testing.T, name, manifest string, classes ...string) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	add := func(name string, data []byte) {
		to, err := w.Create(name)
		require.NoError(t, err)
		_, err = to.Write(data)
		require.NoError(t, err)
	}
	add("META-INF/MANIFEST.MF", []byte(manifest))
	for _, class := range classes {
		add(class+".class", selfDescribing(t, class))
	}
	require.NoError(t, w.Close())
	require.NoError(t, os.WriteFile(name, out.Bytes(), 0o644))
}

// Go defines most classes of the class path itself, and the ClassLoader the rest. Both must come to the same.
func TestPackagesAndCodeSourcesOnEachJDK(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	require.NoError(t, os.MkdirAll(in("my classes/d"), 0o755))
	require.NoError(t, os.WriteFile(in("my classes/d/A.class"), selfDescribing(t, "d/A"), 0o644))
	writeDescribingJar(t, in("plain.jar"), "specification-TITLE: Zo\xc3\r\n \xab \r\nImplementation-Version: \r\nClass-Path: named.jar\r\n\r\n",
		"p/A", "p/B", "q/A", "d/B", "s/B", "java/sql/Intruder", "javax/sql/Intruder")
	writeDescribingJar(t, in("named.jar"), "Implementation-Version: 2\n", "n/A", "o/A")
	writeDescribingJar(t, in("sections.jar"), "Implementation-Version: 3\n\nName: s/\nImplementation-Version: 4\nSealed: true\n", "s/A", "t/A")
	writeDescribingJar(t, in("unended.jar"), "Specification-Title: x\nImplementation-Version: 5", "u/A")
	require.NoError(t, os.Symlink("unended.jar", in("link.jar")))

	for _, home := range testprog.JDKs(t) {
		v, err := vm.New(vm.WithJDK(home.Dir), vm.WithFiles(),
			vm.WithClassPath(in("absent"), in("my classes"), in("my classes"), in("plain.jar"), in("sections.jar"), in("link.jar")))
		require.NoError(t, err)
		defer v.Close()
		for _, test := range []struct{ class, want, failure string }{
			{class: "d.A", want: "null|null|false|my%20classes/"},
			{class: "d.B", want: "null|null|false|plain.jar"},
			{class: "p.A", want: "Zoë ||false|plain.jar"},
			{class: "p.B", want: "Zoë ||false|plain.jar"},
			{class: "q.A", want: "Zoë ||false|plain.jar"},
			{class: "n.A", want: "null|2|false|named.jar"},
			{class: "o.A", want: "null|2|false|named.jar"},
			{class: "s.A", want: "null|4|true|sections.jar"},
			{class: "t.A", want: "null|3|false|sections.jar"},
			{class: "u.A", want: "x|null|false|unended.jar"},
			{class: "s.B", failure: "sealing violation"},
			{class: "java.sql.Intruder", failure: "java.sql.Intruder"},
			{class: "javax.sql.Intruder", failure: "javax.sql.Intruder"},
		} {
			describe, err := vm.Func[func() (string, error)](v, test.class+".describe")
			if test.failure != "" {
				assert.ErrorContains(t, err, test.failure, "JDK %d", home.Release)
				continue
			}
			require.NoError(t, err)
			got, err := describe()
			require.NoError(t, err)
			assert.Equal(t, test.want, strings.Replace(got, "file:"+dir+"/", "", 1), "%s on JDK %d", test.class, home.Release)
		}
	}
}
