//go:build unix

// Command bench times kindsmith beside controller-gen, as whole processes, and on growing specs. `make bench` runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"
)

type options struct {
	kindsmith, controllerGen, generators, spec, crds string
	runs                                             int
}

func main() {
	var o options
	flag.StringVar(&o.kindsmith, "kindsmith", "", "absolute path of the kindsmith binary")
	flag.StringVar(&o.controllerGen, "controller-gen", "", "absolute path of the controller-gen binary")
	flag.StringVar(&o.generators, "generators", "", "absolute path of the directory with client-gen and its kin")
	flag.StringVar(&o.spec, "spec", "specs/mysql/kindsmith.yaml", "a spec in one file")
	flag.StringVar(&o.crds, "crds", "", "a directory of CRDs to import and time too")
	flag.IntVar(&o.runs, "runs", 11, "runs of each process")
	flag.Parse()
	if err := o.run(); err != nil {
		log.Fatal(err)
	}
}

func (o options) run() (err error) {
	scratch, err := os.MkdirTemp("", "kindsmith-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	spec, err := os.ReadFile(o.spec)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, median of %d runs\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), o.runs)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	rows := []string{"API\tkindsmith\tcontroller-gen\ttimes faster\tshare of the memory"}

	row, err := o.compare(filepath.Join(scratch, "spec"), spec)
	if err != nil {
		return err
	}
	rows = append(rows, o.spec+row)
	if o.crds != "" {
		if row, err = o.compare(filepath.Join(scratch, "imported"), nil); err != nil {
			return err
		}
		rows = append(rows, o.crds+row)
	}
	for _, name := range []string{"spec", "imported"} {
		if dir := filepath.Join(scratch, name); name == "spec" || o.crds != "" {
			more, err := o.variants(dir)
			if err != nil {
				return err
			}
			rows = append(append(rows, "", name+" with\tkindsmith\tagainst\tratio"), more...)
		}
	}
	rows = append(rows, "", "kinds\tkindsmith\tper kind")
	for _, kinds := range []int{100, 1000} {
		if row, err = o.scale(filepath.Join(scratch, fmt.Sprint(kinds)), kinds); err != nil {
			return err
		}
		rows = append(rows, row)
	}
	_, err = fmt.Fprintln(table, strings.Join(rows, "\n"))
	return errors.Join(err, table.Flush())
}

// compare runs both tools in turn on one API: a spec, or else the imported CRDs. controller-gen reads the Go that
// kindsmith wrote.
func (o options) compare(dir string, spec []byte) (string, error) {
	if err := newModule(dir, spec); err != nil {
		return "", err
	}
	if spec == nil {
		crds, err := filepath.Abs(o.crds)
		if err == nil {
			_, err = measure(dir, o.kindsmith, "import", "crd", crds)
		}
		if err != nil {
			return "", err
		}
	}
	var ours, theirs []sample
	// The first round only warms the caches.
	for range o.runs + 1 {
		our, err := o.generate(dir)
		if err != nil {
			return "", err
		}
		their, err := measure(dir, o.controllerGen, "object",
			"crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true", "paths=./api/...", "output:crd:dir=config/theirs")
		if err != nil {
			return "", err
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	our, their := median(ours[1:]), median(theirs[1:])
	return fmt.Sprintf("\t%v\t%v\t%.1f\t%.0f%%", our, their, their.wall.Seconds()/our.wall.Seconds(),
		100*our.mebibytes/their.mebibytes), nil
}

// generate times a run into empty output directories.
func (o options) generate(dir string) (sample, error) {
	for _, name := range []string{"api", "config", "client"} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return sample{}, err
		}
	}
	return measure(dir, o.kindsmith, "generate")
}

func (o options) scale(dir string, kinds int) (string, error) {
	if err := newModule(dir, manyKinds(kinds)); err != nil {
		return "", err
	}
	samples := make([]sample, o.runs)
	for i := range samples {
		var err error
		if samples[i], err = o.generate(dir); err != nil {
			return "", err
		}
	}
	typical := median(samples)
	return fmt.Sprintf("%d\t%v\t%.2f ms, %.0f KiB", kinds, typical, 1000*typical.wall.Seconds()/float64(kinds),
		1024*typical.mebibytes/float64(kinds)), nil
}
