package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const modulePath = "example.com/corpus"

//go:embed pass.go.tmpl
var passTemplate string

// module is a temporary Go module that holds all projects, so that one run of the go command covers them.
type module struct{ dir string }

// newModule makes a module with kindsmith's own requirements, which leaves nothing to download.
func newModule(repository string) (*module, error) {
	dir, err := os.MkdirTemp("", "kindsmith-corpus")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(repository, name))
		if err == nil {
			data = bytes.Replace(data, []byte("module github.com/kindsmith/kindsmith"), []byte("module "+modulePath), 1)
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			_ = os.RemoveAll(dir)
			return nil, err
		}
	}
	return &module{dir}, nil
}

func (m *module) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Env = m.dir, append(os.Environ(), "GOWORK=off")
	return command
}

// vet vets all projects at once, and one by one only to find those at fault.
func (m *module) vet(ctx context.Context, projects []*project) error {
	allPass := m.goCommand(ctx, "vet", "./...").Run() == nil
	for _, p := range projects {
		if !p.generated {
			continue
		}
		if !allPass {
			if out, err := m.goCommand(ctx, "vet", "./"+p.dir+"/...").CombinedOutput(); err != nil {
				p.failf("go vet: %v\n%s", err, out)
				continue
			}
		}
		p.vetted = p.crds
	}
	return ctx.Err()
}

// passExamples has a program decode each example into its Go type, copy it and encode it again.
func (m *module) passExamples(ctx context.Context, all []*project) error {
	hasNothingToPass := func(p *project) bool { return p.vetted == 0 || len(p.examples) == 0 }
	projects := slices.DeleteFunc(slices.Clone(all), hasNothingToPass)
	if len(projects) == 0 {
		return nil
	}
	var dirs []string
	var program, input, log bytes.Buffer
	for _, p := range projects {
		dirs = append(dirs, p.dir)
		for _, e := range p.examples {
			input.WriteString(jsonval.Text(jsonval.Object{"project": p.dir, "object": e.object}))
		}
	}
	if err := template.Must(template.New("").Parse(passTemplate)).Execute(&program, dirs); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(m.dir, "main.go"), program.Bytes(), 0o644); err != nil {
		return err
	}
	command := m.goCommand(ctx, "run", ".")
	command.Stdin, command.Stderr = &input, &log
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("passing the examples: %w\n%s", err, &log)
	}
	answers := json.NewDecoder(bytes.NewReader(output))
	for _, p := range projects {
		for _, e := range p.examples {
			var answer json.RawMessage
			if err := answers.Decode(&answer); err != nil {
				return err
			}
			p.compare(e, answer)
		}
	}
	return nil
}

// compare checks the program's answer for an example: the object, or the text of an error.
func (p *project) compare(e example, answer []byte) {
	var passed any
	if err := utiljson.Unmarshal(answer, &passed); err != nil || jsonval.Get[jsonval.Object](passed) == nil {
		p.failf("%s does not pass through Go: %s", e.pos, answer)
		return
	}
	if found := changes("", e.object, passed); len(found) > 0 {
		p.failf("%s changes in Go: %s", e.pos, strings.Join(found, "; "))
		return
	}
	p.unchanged++
}

// changes lists where two values differ. Null counts as absent, and so does an empty spec or status at the root.
func changes(path string, before, after any) []string {
	var found []string
	beforeObject, afterObject := jsonval.Get[jsonval.Object](before), jsonval.Get[jsonval.Object](after)
	beforeList, afterList := jsonval.Get[[]any](before), jsonval.Get[[]any](after)
	switch {
	case jsonval.Equal(before, after):
	case beforeObject != nil && afterObject != nil,
		(path == ".spec" || path == ".status") && (beforeObject != nil || afterObject != nil):
		keys := append(jsonval.Keys(beforeObject), jsonval.Keys(afterObject)...)
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			found = append(found, changes(path+"."+key, beforeObject[key], afterObject[key])...)
		}
	case len(beforeList) > 0 && len(beforeList) == len(afterList):
		for i := range beforeList {
			found = append(found, changes(fmt.Sprintf("%s[%d]", path, i), beforeList[i], afterList[i])...)
		}
	default:
		found = append(found, fmt.Sprintf("%s was %s and is %s", path, jsonval.Text(before), jsonval.Text(after)))
	}
	return found
}
