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
	clients   = "output: {client: client}"
	threeSets = `output:
  crd: [config/crd/bases, {path: config/slim.yaml, descriptions: false}, {path: config/chart, helm: {}}]`
)

var targetKey = regexp.MustCompile(`(?m)^kubernetes: .*$`)

// compareOutputs times cold runs into empty directories: with a target, with three sets of CRDs and with clients.
func (b bench) compareOutputs() error {
	if b.repository != "" {
		return errors.New("a repository has outputs of its own: leave out -generators")
	}
	path := filepath.Join(b.dir, "kindsmith.yaml")
	spec, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	with := func(setting string) func() (sample, error) {
		return func() (sample, error) {
			const start = "kindsmith: v1\n"
			text := bytes.Replace(targetKey.ReplaceAll(spec, nil), []byte(start), []byte(start+setting+"\n"), 1)
			err := os.WriteFile(path, text, 0o600)
			for _, name := range []string{"api", "config", "client"} {
				err = errors.Join(err, os.RemoveAll(filepath.Join(b.dir, name)))
			}
			if err != nil {
				return sample{}, err
			}
			return b.cold(b.kindsmith)
		}
	}
	fmt.Fprintf(b.table, "\nwith\tkindsmith with an empty cache\tagainst\tratio\n")
	for _, row := range []struct {
		name          string
		ours, against func() (sample, error)
	}{
		{"a target, against none", with(target), with("")},
		{"three sets, against one", with(threeSets), with("")},
		{"clients, against the five generators", with(clients), b.runFiveGenerators},
	} {
		medians, err := inTurns(b.runs, row.ours, row.against)
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%s\t%v\t%v\t%s\n", row.name, medians[0], medians[1], medians[0].over(medians[1]))
	}
	return nil
}

// runFiveGenerators runs controller-gen and then the four client generators on the Go that kindsmith wrote.
func (b bench) runFiveGenerators() (sample, error) {
	const api, client = "example.com/bench/api", "example.com/bench/client"
	files, _ := filepath.Glob(filepath.Join(b.dir, "api/*/*/types.go"))
	var versions, packages []string
	for _, file := range files {
		version := strings.TrimPrefix(filepath.Dir(file), filepath.Join(b.dir, "api")+"/")
		versions, packages = append(versions, version), append(packages, api+"/"+version)
	}
	if err := os.RemoveAll(filepath.Join(b.dir, "client")); err != nil {
		return sample{}, err
	}
	total, err := b.runControllerGen("object", crdGenerator)
	run := func(generator, out string, args ...string) {
		args = append([]string{"--output-dir", "client/" + out, "--output-pkg", client + "/" + out}, args...)
		one, runErr := measure(b.dir, filepath.Join(b.generators, generator), args...)
		total = sample{total.wall + one.wall, total.cpu + one.cpu, max(total.mebibytes, one.mebibytes)}
		err = errors.Join(err, runErr)
	}
	run("applyconfiguration-gen", "applyconfiguration", packages...)
	run("client-gen", "clientset", "--clientset-name", "versioned", "--input-base", api,
		"--input", strings.Join(versions, ","), "--apply-configuration-package", client+"/applyconfiguration")
	run("lister-gen", "listers", packages...)
	run("informer-gen", "informers", append(packages,
		"--versioned-clientset-package", client+"/clientset/versioned", "--listers-package", client+"/listers")...)
	return total, err
}
