package study

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// extensions matches the format and any compression at the end of a file's name, or before its ":PART".
var extensions = regexp.MustCompile(`\b\.[[:alpha:]]\w*(?:\.(?:gz|bgz|bz2|xz|zst|zip))?(:[^:]*)?$`)

// shortNames returns a distinct name, without commas, for each of some files. It is the
// file's own without extensions, or its folder's if the file is a stage's modules.gmt or
// edges.tsv. Files that would share a name get the part of their paths that differs,
// which for two of one folder is the extension.
func shortNames(paths []string) []string {
	namesakes, parts, stems := map[string][][]string{}, make([][]string, len(paths)), map[string]int{}
	stem := func(path string) string { return extensions.ReplaceAllString(filepath.Clean(path), "$1") }
	for _, path := range paths {
		stems[stem(path)]++
	}
	for i, path := range paths {
		p := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
		last := len(p) - 1
		if stems[stem(path)] == 1 {
			p[last] = stem(p[last])
		}
		if (p[last] == "modules" || p[last] == "edges") && last > 0 && strings.Trim(p[last-1], ".") != "" {
			p, last = p[:last], last-1
		}
		parts[i], namesakes[p[last]] = p, append(namesakes[p[last]], p)
	}
	names := make([]string, len(paths))
	for i, p := range parts {
		names[i] = strings.ReplaceAll(distinctPart(p, namesakes[p[len(p)-1]]), ",", " ")
		for slices.Contains(names[:i], names[i]) {
			names[i] = fmt.Sprintf("%s-%d", names[i], i+1)
		}
	}
	return names
}

// distinctPart returns a path without the start and the end that all of a group share.
func distinctPart(path []string, group [][]string) string {
	from, cut := 0, 0
	shared := func(at func([]string) string) bool {
		return !slices.ContainsFunc(group, func(p []string) bool { return from+cut == len(p)-1 || at(p) != at(path) })
	}
	for shared(func(p []string) string { return p[from] }) {
		from++
	}
	for shared(func(p []string) string { return p[len(p)-1-cut] }) {
		cut++
	}
	return strings.Join(path[from:len(path)-cut], "/")
}

// hasRepeats reports whether a file is named twice, however its path is spelled.
func hasRepeats(paths []string) bool {
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return other == path || sameFile(other, path) }) {
			return true
		}
	}
	return false
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
