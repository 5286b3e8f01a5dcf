// Package gitref reads files as a git commit has them, without touching the work tree or the index.
package gitref

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// repository runs git in a directory.
type repository struct{ dir string }

func (r repository) command(args ...string) *exec.Cmd {
	command := exec.Command("git", args...)
	command.Dir = r.dir
	// A hook gets GIT_DIR alone, which would make git take dir for the top of the work tree.
	if os.Getenv("GIT_WORK_TREE") == "" {
		command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool {
			return strings.HasPrefix(variable, "GIT_DIR=")
		})
		return command
	}
	// Relative ones start at kindsmith's directory, and git runs in another.
	for _, name := range []string{"GIT_WORK_TREE", "GIT_DIR"} {
		if full, err := filepath.Abs(os.Getenv(name)); err == nil && os.Getenv(name) != "" {
			command.Env = append(command.Environ(), name+"="+full)
		}
	}
	if top, err := filepath.Abs(os.Getenv("GIT_WORK_TREE")); err == nil && os.Getenv("GIT_DIR") == "" {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			command.Env = append(command.Environ(), "GIT_DIR="+filepath.Join(top, ".git"))
		}
	}
	return command
}

// output returns what git prints, without the last line end.
func (r repository) output(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// commit returns the id of the commit that a ref names, or "".
func (r repository) commit(ref string) string {
	// No ref starts with a dash, and git would read it as an option.
	if ref == "" || strings.HasPrefix(ref, "-") {
		return ""
	}
	id, err := r.output("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil || strings.HasPrefix(id, "^") {
		return ""
	}
	return id
}

// Exists reports whether ref names a commit in the repository that holds dir.
func Exists(dir, ref string) bool { return repository{dir}.commit(ref) != "" }

// Open returns the files of a commit in the repository that holds dir.
func Open(dir, ref string) (*Files, error) {
	repo := repository{dir}
	prefix, err := repo.output("rev-parse", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("%q is not a file or a directory, and cannot be read as a git ref: %w", ref, err)
	}
	id := repo.commit(ref)
	if id == "" {
		return nil, fmt.Errorf("%q is not a file, a directory or a commit in this clone\n%s", ref, repo.fetchAdvice(ref))
	}
	return readTree(repo, id, prefix)
}

// fetchAdvice says how to get a ref that the clone lacks.
func (r repository) fetchAdvice(ref string) string {
	switch {
	case ref == "" || strings.HasPrefix(ref, "-"):
		return "Name a branch, a tag or a commit, such as origin/main."
	case looksLikePath(ref):
		return "Check the path: it is relative to the current directory."
	case strings.Contains(ref, ".."):
		return "Name one commit, not a range. `git merge-base` gives the one where two branches part."
	}
	answer, _ := r.output("rev-parse", "--is-shallow-repository")
	listed, _ := r.output("remote")
	remotes := strings.Fields(listed)
	if len(remotes) == 0 {
		return "Check the spelling: the repository has no remote to git fetch it from."
	}
	if answer == "true" {
		fetch := fetchCommand(ref, remotes, true)
		return "The clone is shallow. Run `" + fetch + "`, or set `fetch-depth: 0` on actions/checkout."
	}
	return "Check the spelling, or run `" + fetchCommand(ref, remotes, false) + "`."
}

func fetchCommand(ref string, remotes []string, shallow bool) string {
	fetch := "git fetch "
	name, walksHistory := ref, false
	if i := strings.IndexAny(ref, "~^"); i >= 0 {
		name, walksHistory = ref[:i], true
	}
	switch {
	case shallow && walksHistory:
		fetch += "--unshallow "
	case shallow:
		fetch += "--depth=1 "
	}
	for _, remote := range remotes {
		if branch, ok := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), remote+"/"); ok {
			// A clone of a single branch would not make the remote-tracking ref without being told.
			return fmt.Sprintf("%s%s %s:refs/remotes/%s/%s", fetch, remote, branch, remote, branch)
		}
	}
	remote := remotes[max(0, slices.Index(remotes, "origin"))]
	switch {
	case name == "HEAD" || name == "@" || name == "":
		return fetch + remote
	case len(name) >= len("1234567") && strings.Trim(name, "0123456789abcdef") == "":
		if shallow {
			return "git fetch --unshallow " + remote
		}
		return fetch + remote
	}
	if looksLikeTag(name) {
		return fmt.Sprintf("%s%s tag %s", fetch, remote, name)
	}
	return fmt.Sprintf("%s%s %s:%s", fetch, remote, name, name)
}

// looksLikePath reports whether a name is better taken for a mistyped path than for a ref to fetch.
func looksLikePath(name string) bool {
	return strings.HasPrefix(name, ".") || filepath.IsAbs(name) || strings.HasSuffix(name, "/") ||
		slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}

func looksLikeTag(name string) bool {
	version := strings.TrimPrefix(name, "v")
	return version != "" && version[0] >= '0' && version[0] <= '9'
}
