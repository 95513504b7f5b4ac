package study

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spicule-bio/spicule/result"
)

func fingerprint(m *result.Manifest) string {
	text, _ := json.Marshal([]any{m.Version, m.Seed, m.AsPublished, m.Settings}) // settings came from JSON
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// staleness says why the results in dir, which m describes, are not those that a job
// that began as planned would write. It returns "" if they are.
func staleness(dir string, m, planned *result.Manifest) string {
	if m.Fingerprint != planned.Fingerprint {
		return settingThatDiffers(m, planned)
	}
	for _, in := range m.Inputs {
		if !intact(in.Path, in.SHA256) {
			return "the content of " + in.Path
		}
	}
	if name := damagedOutput(dir, m); name != "" {
		return "the content of " + name
	}
	return ""
}

// damagedOutput returns the path of a file of dir that is missing or changed, if there is one.
func damagedOutput(dir string, m *result.Manifest) string {
	for _, out := range m.Outputs {
		if path := filepath.Join(dir, out.Name); !intact(path, out.SHA256) {
			return path
		}
	}
	return ""
}

// intact reports whether a file or folder has a checksum. A pipe has none, since reading would empty it.
func intact(path, sum string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return false
	}
	now, err := result.HashFile(path)
	return err == nil && now == sum
}

func settingThatDiffers(a, b *result.Manifest) string {
	switch {
	case a.Version != b.Version:
		return "the version of Spicule"
	case a.Seed != b.Seed:
		return "--seed"
	case a.AsPublished != b.AsPublished:
		return "--as-published"
	}
	either := maps.Collect(maps.All(a.Settings))
	maps.Copy(either, b.Settings)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if !reflect.DeepEqual(a.Settings[name], b.Settings[name]) {
			return "--" + name
		}
	}
	return "their settings"
}

// resultAmong returns a setting that names one of the results in dir, if there is one.
func resultAmong(settings any, dir string) string {
	m, err := result.ReadManifest(dir)
	if err != nil {
		return ""
	}
	for _, path := range textsIn(settings) {
		if slices.ContainsFunc(m.Outputs, func(o result.Output) bool { return sameFile(path, filepath.Join(dir, o.Name)) }) {
			return path
		}
	}
	return ""
}

// textsIn returns the strings in a value that came from JSON, however deep.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key])...)
		}
	}
	return texts
}

// Version returns the release of Spicule that is running. A build from changed or
// unnamed sources gets a mark of its own, so that no run resumes from other code.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	name := "devel"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/spicule-bio/spicule" && strings.HasPrefix(module.Version, "v") {
				name = module.Version
			}
		}
	}
	if name == "devel" || strings.HasSuffix(name, "+dirty") {
		program, _ := os.Executable()
		if sum, err := result.HashFile(program); err == nil {
			return name + "." + sum[:8]
		}
	}
	return name
})
