package classpath

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"
)

const manifestName = "META-INF/MANIFEST.MF"

// Manifest holds what the main section of a jar's manifest says about running it.
type Manifest struct {
	MainClass    string
	ClassPath    []string // URLs, relative to the jar
	MultiRelease bool
	// Opens and Exports are packages of the JDK that the jar needs, each as "module/package".
	Opens, Exports []string
	// NativeAccess names the modules that may call C without a warning.
	NativeAccess string
}

// ReadManifest returns the manifest of the named jar, which is empty if the jar has none.
func ReadManifest(fsys fs.FS, name string) (Manifest, error) {
	j, file, err := openJar(fsys, name)
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", name, cause(err))
	}
	defer file.Close()
	manifest, _, err := j.manifest()
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", j.origin(manifestName), err)
	}
	return manifest, nil
}

// manifest also returns Element.Attributes.
func (j *jar) manifest() (Manifest, map[string]string, error) {
	data, err := read(j, manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, map[string]string{}, nil
	}
	if err != nil {
		return Manifest{}, nil, err
	}
	manifest, err := parseManifest(string(data))
	return manifest, plainAttributes(string(data)), err
}

// plainAttributes returns the main section of a manifest that is well formed, seals nothing and has no section for a package.
func plainAttributes(text string) map[string]string {
	const longestLine, longestName = 500, 70 // a JDK refuses a little more than these
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !strings.HasSuffix(text, "\n") || strings.ContainsAny(text, "\r\x00") {
		return nil
	}
	for line := range strings.Lines(text) {
		if len(line) > longestLine {
			return nil
		}
	}
	attributes := map[string]string{}
	inMain, inSection := true, true
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\n ", ""), "\n") {
		if line == "" {
			inMain, inSection = false, false
			continue
		}
		name, value, ok := strings.Cut(line, ": ")
		name = strings.ToLower(name)
		wellFormed := ok && name != "" && len(name) <= longestName && strings.Trim(name, nameLetters) == "" && utf8.ValidString(value)
		startsBadly := !inSection && (name != "name" || strings.HasSuffix(value, "/"))
		if !wellFormed || startsBadly || name == "sealed" {
			return nil
		}
		inSection = true
		if inMain {
			attributes[name] = value
		}
	}
	return attributes
}

const nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789-_"

// parseManifest reads the main section, which ends at the first empty line. A line that starts with a space continues
// the one before it, even in the middle of a character.
func parseManifest(text string) (Manifest, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	section, _, _ := strings.Cut(text, "\n\n")
	var m Manifest
	for line := range strings.Lines(strings.ReplaceAll(section, "\n ", "")) {
		name, value, ok := strings.Cut(line, ":")
		switch {
		case !ok && strings.TrimSpace(line) != "":
			return Manifest{}, fmt.Errorf("the line %.80q is not of the form \"Name: value\"", strings.TrimSpace(line))
		case strings.EqualFold(name, "Main-Class"):
			m.MainClass = strings.TrimSpace(value)
		case strings.EqualFold(name, "Class-Path"):
			m.ClassPath = strings.Fields(value)
		case strings.EqualFold(name, "Add-Opens"):
			m.Opens = strings.Fields(value)
		case strings.EqualFold(name, "Add-Exports"):
			m.Exports = strings.Fields(value)
		case strings.EqualFold(name, "Enable-Native-Access"):
			m.NativeAccess = strings.TrimSpace(value)
		case strings.EqualFold(name, "Multi-Release"):
			m.MultiRelease = strings.EqualFold(strings.TrimSpace(value), "true")
		}
	}
	return m, nil
}
