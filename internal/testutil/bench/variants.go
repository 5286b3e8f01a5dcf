//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	target    = `kubernetes: "1.30"`
	threeSets = "output: {crd: [config/crd/bases, {path: config/slim.yaml, descriptions: false}, {path: config/chart, helm: {}}]}"
	clients   = "output: {client: client}"
)

var targetKey = regexp.MustCompile(`(?m)^kubernetes: .*$`)

// variants times the spec in dir with a target, with three sets of CRDs and with clients.
func (o options) variants(dir string) ([]string, error) {
	path := filepath.Join(dir, "kindsmith.yaml")
	spec, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	with := func(setting string) func() (sample, error) {
		return func() (sample, error) {
			text := bytes.Replace(targetKey.ReplaceAll(spec, nil), []byte("kindsmith: v1\n"), []byte("kindsmith: v1\n"+setting+"\n"), 1)
			if err := os.WriteFile(path, text, 0o600); err != nil {
				return sample{}, err
			}
			return o.generate(dir)
		}
	}
	var rows []string
	for _, variant := range []struct {
		name          string
		ours, against func() (sample, error)
	}{
		{"a target, against none", with(target), with("")},
		{"three sets, against one", with(threeSets), with("")},
		{"clients, against the five generators", with(clients), func() (sample, error) { return o.upstream(dir) }},
	} {
		var ours, against []sample
		for range o.runs + 1 {
			our, err := variant.ours()
			other, otherErr := variant.against()
			if err := errors.Join(err, otherErr); err != nil {
				return nil, err
			}
			ours, against = append(ours, our), append(against, other)
		}
		our, other := median(ours[1:]), median(against[1:])
		rows = append(rows, fmt.Sprintf("%s\t%v\t%v\t%.3f", variant.name, our, other, our.wall.Seconds()/other.wall.Seconds()))
	}
	return rows, nil
}

// upstream runs controller-gen and the four client generators, one after the other, on the Go that kindsmith wrote.
func (o options) upstream(dir string) (sample, error) {
	const module = "example.com/bench"
	files, _ := filepath.Glob(filepath.Join(dir, "api/*/*/types.go"))
	var versions, packages []string
	for _, file := range files {
		version := strings.TrimPrefix(filepath.Dir(file), filepath.Join(dir, "api")+"/")
		versions, packages = append(versions, version), append(packages, module+"/api/"+version)
	}
	command := func(name, out string, args ...string) []string {
		return append([]string{filepath.Join(o.generators, name), "--output-dir", "client/" + out, "--output-pkg", module + "/client/" + out}, args...)
	}
	var total sample
	err := os.RemoveAll(filepath.Join(dir, "client"))
	for _, line := range [][]string{
		{o.controllerGen, "object", "crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true", "paths=./api/...", "output:crd:dir=config/theirs"},
		command("applyconfiguration-gen", "applyconfiguration", packages...),
		command("client-gen", "clientset", "--clientset-name", "versioned", "--input-base", module+"/api",
			"--input", strings.Join(versions, ","), "--apply-configuration-package", module+"/client/applyconfiguration"),
		command("lister-gen", "listers", packages...),
		command("informer-gen", "informers", append(packages,
			"--versioned-clientset-package", module+"/client/clientset/versioned", "--listers-package", module+"/client/listers")...),
	} {
		one, runErr := measure(dir, line[0], line[1:]...)
		total, err = sample{total.wall + one.wall, max(total.mebibytes, one.mebibytes)}, errors.Join(err, runErr)
	}
	return total, err
}
