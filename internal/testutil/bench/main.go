//go:build unix

// Command bench times kindsmith beside the tools that it replaces, as whole processes. `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"text/tabwriter"
)

type bench struct {
	// These are the programs, by absolute path.
	kindsmith, baseline, controllerGen, generators string
	// The API is a repository if one is named, or else CRDs, or else a spec.
	repository, crds, spec string
	packages, edit         string
	runs                   int
	checks                 bool

	// dir is the module that holds the API, and cache is kindsmith's cache.
	dir, cache string
	table      *tabwriter.Writer
}

func main() {
	b := bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)}
	flag.StringVar(&b.kindsmith, "kindsmith", "", "absolute path of the kindsmith binary")
	flag.StringVar(&b.baseline, "baseline", "", "absolute path of another kindsmith, to compare cold runs with")
	flag.StringVar(&b.controllerGen, "controller-gen", "", "absolute path of the controller-gen binary")
	flag.StringVar(&b.generators, "generators", "",
		"absolute path of the directory with client-gen and its kin; it adds the tables of outputs and of many kinds")
	flag.StringVar(&b.spec, "spec", "specs/mysql/kindsmith.yaml", "a spec in one file")
	flag.StringVar(&b.crds, "crds", "", "a directory of CRDs to import, in place of a spec")
	flag.StringVar(&b.repository, "repository", "", "a module with a kindsmith.yaml to copy, in place of a spec")
	flag.StringVar(&b.packages, "packages", "./api/...", "the Go packages of the API, as controller-gen takes them")
	flag.StringVar(&b.edit, "edit", "is wanted", "words of a description in the spec, to change before each run")
	flag.IntVar(&b.runs, "runs", 11, "runs of each process")
	flag.BoolVar(&b.checks, "checks", false, "time check on the CRDs of -crds and on their spec, in place of generate")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run() (err error) {
	scratch, err := os.MkdirTemp("", "kindsmith-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.table.Flush(), os.RemoveAll(scratch)) }()
	b.dir, b.cache = filepath.Join(scratch, "module"), filepath.Join(scratch, "cache")
	if err := errors.Join(os.Setenv("KINDSMITH_CACHE", b.cache), os.Setenv("GOWORK", "off")); err != nil {
		return err
	}
	if err := b.setUpAPI(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, median of %d runs\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	if b.checks {
		return b.compareChecks()
	}
	if err := b.compareAfterEdits(); err != nil || b.generators == "" {
		return err
	}
	if err := b.compareOutputs(); err != nil {
		return err
	}
	return b.timeManyKinds()
}

func (b bench) setUpAPI() error {
	switch {
	case b.repository != "":
		return os.CopyFS(b.dir, os.DirFS(b.repository))
	case b.crds != "":
		crds, err := filepath.Abs(b.crds)
		if err := errors.Join(err, newModule(b.dir, nil)); err != nil {
			return err
		}
		_, err = measure(b.dir, b.kindsmith, "import", "crd", crds)
		return err
	default:
		spec, err := os.ReadFile(b.spec)
		return errors.Join(err, newModule(b.dir, spec))
	}
}

// cold times a kindsmith that starts with an empty cache.
func (b bench) cold(kindsmith string) (sample, error) {
	if err := os.RemoveAll(b.cache); err != nil {
		return sample{}, err
	}
	return measure(b.dir, kindsmith, "generate")
}

// runControllerGen times controller-gen on the Go that kindsmith wrote. Its files go beside the module.
func (b bench) runControllerGen(generators ...string) (sample, error) {
	return measure(b.dir, b.controllerGen, append(generators, "paths="+b.packages, "output:dir=../theirs")...)
}

const crdGenerator = "crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true"

// compareAfterEdits edits the spec before each run of kindsmith, as its author would.
func (b bench) compareAfterEdits() error {
	editor, err := newEditor(b.dir, b.edit)
	if err != nil {
		return err
	}
	contenders := []func() (sample, error){
		editor.before(func() (sample, error) { return b.cold(b.kindsmith) }),
		editor.before(func() (sample, error) { return measure(b.dir, b.kindsmith, "generate") }),
		func() (sample, error) { return b.runControllerGen("object", crdGenerator) },
		func() (sample, error) { return b.runControllerGen(crdGenerator) },
	}
	if b.baseline != "" {
		// The baseline has its own copy, because its output may differ.
		copied := b
		copied.dir = b.dir + "-baseline"
		if err := os.CopyFS(copied.dir, os.DirFS(b.dir)); err != nil {
			return err
		}
		editor, err := newEditor(copied.dir, b.edit)
		if err != nil {
			return err
		}
		contenders = append(contenders, editor.before(func() (sample, error) { return copied.cold(b.baseline) }))
	}
	medians, err := inTurns(b.runs, contenders...)
	if err != nil {
		return err
	}
	cold, warm, theirs := medians[0], medians[1], medians[2]
	fmt.Fprintf(b.table, "run\ttakes\ttimes as fast as controller-gen\n")
	fmt.Fprintf(b.table, "kindsmith after an edit\t%v\t%s\n", warm, theirs.over(warm))
	fmt.Fprintf(b.table, "kindsmith with an empty cache\t%v\t%s\n", cold, theirs.over(cold))
	fmt.Fprintf(b.table, "controller-gen object crd\t%v\t\ncontroller-gen crd\t%v\t\n", theirs, medians[3])
	if b.baseline != "" {
		fmt.Fprintf(b.table, "the baseline with an empty cache\t%v\t%s\n", medians[4], theirs.over(medians[4]))
		fmt.Fprintf(b.table, "\nA cold run takes %s times as long as the baseline's.\n", cold.over(medians[4]))
	}
	return nil
}

func (b bench) timeManyKinds() error {
	fmt.Fprintf(b.table, "\nkinds\tkindsmith with an empty cache\tper kind\n")
	for _, kinds := range []int{100, 1000} {
		b.dir = filepath.Join(filepath.Dir(b.dir), fmt.Sprint(kinds))
		if err := newModule(b.dir, manyKinds(kinds)); err != nil {
			return err
		}
		medians, err := inTurns(b.runs, func() (sample, error) { return b.cold(b.kindsmith) })
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%d\t%v\t%.2f ms\n", kinds, medians[0], 1000*medians[0].wall.Seconds()/float64(kinds))
	}
	return nil
}
