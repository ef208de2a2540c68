package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// ownPath returns the real path that a part of a variable's value names, if that is in the user's project.
func (p *plan) ownPath(part string) (string, bool) {
	if !filepath.IsAbs(part) {
		return "", false
	}
	path := resolved(filepath.Clean(part))
	return path, within(path, p.top)
}

// pathsIn returns the paths that an environment has into the project, from its top.
func (p *plan) pathsIn(env []string) (paths []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		for _, part := range filepath.SplitList(value) {
			if path, own := p.ownPath(part); own && name != cypressCache {
				paths = append(paths, strings.TrimPrefix(path, p.top))
			}
		}
	}
	return paths
}

// cypressCache names the folder of Cypress's app, which CI often has in the project. It is large, and only read.
const cypressCache = "CYPRESS_CACHE_FOLDER"

// gitVariables are set for a hook, and would have git work on the original.
var gitVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}

// environment returns env with its paths leading into the copy, but for those to what the copy lacks.
func (p *plan) environment(env []string, prefix string) (changed []string) {
	if roots := p.editableRoots(env); len(roots) > 0 {
		for _, variable := range env {
			if own, found := strings.CutPrefix(variable, "PYTHONPATH="); found {
				roots = append(filepath.SplitList(own), roots...)
			}
		}
		env = append(slices.Clip(env), "PYTHONPATH="+strings.Join(roots, string(filepath.ListSeparator)))
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		parts := filepath.SplitList(value)
		for i, part := range parts {
			path, own := p.ownPath(part)
			if own && !slices.ContainsFunc(lineage(path), func(dir string) bool { return p.leftOut[dir] }) &&
				(exists(prefix+path) || !exists(path)) {
				parts[i] = prefix + path
			}
		}
		switch {
		case name == "PWD":
			changed = append(changed, "PWD="+prefix+p.suite)
		case name == cypressCache && value != "" && !filepath.IsAbs(value) && value[0] != '~':
			changed = append(changed, name+"="+filepath.Join(p.suite, value))
		case name == "HOME", name == "TMPDIR", name == cypressCache:
			changed = append(changed, variable)
		case !slices.Contains(gitVariables, name):
			changed = append(changed, name+"="+strings.Join(parts, string(filepath.ListSeparator)))
		}
	}
	return changed
}
