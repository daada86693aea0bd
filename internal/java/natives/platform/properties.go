package platform

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/jitvm/jitvm/internal/host/account"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"golang.org/x/sys/unix"
)

const rawPropertiesClass = "jdk/internal/util/SystemProps$Raw"

func (c *Config) properties() bind.Table {
	return bind.Table{"vmProperties": c.vmProperties, "platformProperties": c.platformProperties}
}

// vmProperties returns alternating keys and values. The embedded core asks for no others.
func (c *Config) vmProperties(env bind.Env) (bind.Objects, error) {
	properties := map[string]string{
		"java.vm.name": "jitvm", "file.encoding": "UTF-8", "file.separator": "/", "path.separator": ":", "line.separator": "\n",
		"os.name": strings.NewReplacer("linux", "Linux", "darwin", "Mac OS X", "freebsd", "FreeBSD").Replace(runtime.GOOS),
		"os.arch": strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),
	}
	if home := c.JDK; home == nil {
		properties["java.version"], properties["java.specification.version"] = "17", "17"
	} else {
		release := strconv.Itoa(int(home.Release))
		maps.Copy(properties, map[string]string{
			"java.home": home.Dir, "sun.boot.library.path": filepath.Join(home.Dir, "lib"), "java.class.path": "",
			"java.library.path":          c.libraryPath(),
			"java.vm.specification.name": "Java Virtual Machine Specification", "java.vm.specification.vendor": "Oracle Corporation",
			"java.vm.specification.version": release, "java.vm.vendor": "jitvm", "java.vm.version": release,
			"java.vm.info": "mixed mode", "jdk.debug": "release", "sun.management.compiler": "jitvm",
		})
		if c.getenv("DISPLAY") != "" { // there are no windows, which with no display the library finds out for itself
			properties["java.awt.headless"] = "true"
		}
	}
	maps.Copy(properties, c.Properties)
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, key, properties[key])
	}
	// Interned, a key is the very object that a program's literal is, which spares each look-up the comparison.
	return bind.NewObjects(env, "java/lang/String", pairs, func(text string) (bind.Object, error) {
		if _, isKey := properties[text]; isKey {
			return bind.Rooted(env.Classes().InternText(env.Thread(), text))
		}
		return env.NewString(text)
	})
}

// platformProperties returns the defaults that come from the operating system, each at the index that a constant of
// the class gives it. Text is UTF-8 in any locale, as it is in Go.
func (c *Config) platformProperties(env bind.Env) (bind.Objects, error) {
	class, err := env.Classes().Class(env.Thread(), rawPropertiesClass)
	if err != nil {
		return bind.Objects{}, err
	}
	var host unix.Utsname
	_ = unix.Uname(&host)  // fails only for a bad address
	dir, _ := unix.Getwd() // unlike os.Getwd, free of symbolic links
	name, home := c.account()
	values := map[string]string{
		"file_encoding": "UTF-8", "native_encoding": "UTF-8", "sun_jnu_encoding": "UTF-8", "sun_io_unicode_encoding": "UnicodeLittle",
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "os_version": unix.ByteSliceToString(host.Release[:]),
		"java_io_tmpdir": "/tmp", "user_dir": cmp.Or(dir, "/"), "user_home": cmp.Or(home, "?"), "user_name": cmp.Or(name, "?"),
	}
	values["display_language"], values["display_country"] = c.locale("LC_MESSAGES")
	values["format_language"], values["format_country"] = c.locale("LC_CTYPE")
	file := loader.Of(class).File
	texts := make([]string, len(file.Fields))
	for _, f := range file.Fields {
		if key, ok := strings.CutSuffix(f.Name[1:], "_NDX"); ok {
			texts[file.Pool.Bits(f.ConstantValue)] = values[key]
		}
	}
	return bind.NewObjects(env, "java/lang/String", texts, env.Literal)
}

// libraryPath has the directories in which both upstream's and Debian's builds of OpenJDK look for JNI libraries.
func (c *Config) libraryPath() string {
	const dirs = ":/usr/java/packages/lib:/usr/lib/*/jni:/lib/*:/usr/lib/*:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"
	triplet := strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH) + "-linux-gnu"
	return strings.TrimPrefix(c.getenv("LD_LIBRARY_PATH")+strings.ReplaceAll(dirs, "*", triplet), ":")
}

func (c *Config) getenv(name string) (value string) {
	for _, variable := range c.Env {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

// locale returns the language and country of a category, from a setting such as "de_DE.UTF-8".
func (c *Config) locale(category string) (language, country string) {
	setting := cmp.Or(c.getenv("LC_ALL"), c.getenv(category), c.getenv("LANG"))
	if end := strings.IndexAny(setting, ".@"); end >= 0 {
		setting = setting[:end]
	}
	if setting == "" || setting == "C" || setting == "POSIX" {
		return "en", ""
	}
	language, country, _ = strings.Cut(setting, "_")
	return language, country
}

// account returns the user's name and home directory, if the environment or the files are granted.
func (c *Config) account() (name, home string) {
	if len(c.Env) == 0 && !c.AllFiles {
		return "", ""
	}
	user := account.Find(os.Getuid())
	return cmp.Or(user.Name, c.accountVariable("USER")), cmp.Or(user.Home, c.accountVariable("HOME"))
}

// describeUser fills a UnixSystem. The name is that of user.name, since Hadoop and others cannot do without one.
func (c *Config) describeUser(env bind.Env, system bind.Object) error {
	ids, _ := os.Getgroups() // fails only if they change meanwhile
	groups, err := bind.MakeArray[int64](env, len(ids))
	if err != nil {
		return err
	}
	for i, id := range ids {
		groups.Elements()[i] = int64(id)
	}
	name, _ := c.account()
	username, err := env.NewString(cmp.Or(name, "?"))
	if err != nil {
		return err
	}
	bind.Set(env, system, "username", username)
	bind.Set(env, system, "uid", int64(os.Getuid()))
	bind.Set(env, system, "gid", int64(os.Getgid()))
	bind.Set(env, system, "groups", groups.Object)
	return nil
}

// accountVariable falls back on the process's own variable where the files are granted, as /proc/self/environ then is.
func (c *Config) accountVariable(name string) string {
	if c.AllFiles {
		return cmp.Or(c.getenv(name), os.Getenv(name))
	}
	return c.getenv(name)
}
