package repository

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Chart is what a Helm template adds to its CRDs, in the terms of a set's `helm`.
type Chart struct {
	If, Labels, Annotations string
	// actions are those that stand inside values, by the number in their placeholders.
	actions []string
}

const placeholder = "kindsmith-action-"

var (
	templateComment = regexp.MustCompile(`(?s)\{\{-? */\*.*?\*/ *-?\}\}`)
	// wholeIf matches a template that is one `if` block, after any YAML comments.
	wholeIf = regexp.MustCompile(`(?s)\A(?:\s*(?:#[^\n]*|---)\n)*` +
		`\s*\{\{-? *if ([^\n]*?) *-?\}\}\n(.*)\{\{-? *end *-?\}\}\s*\z`)
	action       = regexp.MustCompile(`\{\{.*?\}\}`)
	controlLine  = regexp.MustCompile(`^\s*\{\{-? *(if|else|end|with|range)\b.*\}\}$`)
	pipelineLine = regexp.MustCompile(`^\s*\{\{-? *(.*?) *\| *n?indent \d+ *-?\}\}$`)
	placeholders = regexp.MustCompile(placeholder + `(\d+)x`)
)

// Restore puts the template's actions back into a value of its CRDs.
func (c *Chart) Restore(text string) string {
	return placeholders.ReplaceAllStringFunc(text, func(match string) string {
		i, _ := strconv.Atoi(placeholders.FindStringSubmatch(match)[1]) // readChart wrote it.
		return c.actions[i]
	})
}

// IsTemplated reports whether a value of a chart's CRD has an action in it.
func IsTemplated(text string) bool { return strings.Contains(text, placeholder) }

// readChart returns a template as plain YAML, and the Chart that has its actions. The Chart is nil if a set cannot
// write those actions.
func readChart(template string) (string, *Chart) {
	chart := &Chart{}
	text := templateComment.ReplaceAllString(strings.ReplaceAll(template, "\r\n", "\n"), "")
	if match := wholeIf.FindStringSubmatch(text); match != nil {
		chart.If, text = match[1], match[2]
	}
	var plain []string
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		plain = append(plain, lines[i])
		if lines[i] != "metadata:" {
			continue
		}
		end := i + 1
		for end < len(lines) && (lines[end] == "" || lines[end][0] == ' ' || lines[end][0] == '{') {
			end++
		}
		metadata, ok := chart.readMetadata(lines[i+1 : end])
		if !ok {
			return "", nil
		}
		plain, i = append(plain, metadata...), end-1
	}
	for i, line := range plain {
		if controlLine.MatchString(line) || pipelineLine.MatchString(line) {
			return "", nil
		}
		plain[i] = action.ReplaceAllStringFunc(line, func(match string) string {
			chart.actions = append(chart.actions, match)
			return fmt.Sprintf("%s%dx", placeholder, len(chart.actions)-1)
		})
	}
	return strings.Join(plain, "\n"), chart
}

// readMetadata records the labels and annotations that template actions produce, and returns the other lines of a
// CRD's metadata. It returns false if a set cannot write those actions.
func (c *Chart) readMetadata(lines []string) (plain []string, ok bool) {
	sections, order, current := map[string][]string{}, []string{}, ""
	var opened []string
	for _, line := range lines {
		switch control := controlLine.FindStringSubmatch(line); {
		case control != nil && control[1] != "end" && control[1] != "else":
			// It belongs to the section of the next line.
			opened = append(opened, line)
			continue
		case strings.HasPrefix(line, "  ") && len(line) > 2 && line[2] != ' ' && line[2] != '{':
			current, _, _ = strings.Cut(strings.TrimSpace(line), ":")
			order = append(order, current)
		}
		sections[current], opened = append(append(sections[current], opened...), line), nil
	}
	for _, name := range order {
		section := sections[name]
		isPlain := func(line string) bool { return !pipelineLine.MatchString(line) }
		pipelines := slices.DeleteFunc(slices.Clone(section), isPlain)
		hasControl := slices.ContainsFunc(section, controlLine.MatchString)
		into := map[string]*string{"labels": &c.Labels, "annotations": &c.Annotations}[name]
		var pipeline string
		switch {
		case !hasControl && len(pipelines) == 0:
			plain = append(plain, section...)
			continue
		case into == nil, len(pipelines) > 1, hasControl && len(pipelines) > 0:
			return nil, false
		case hasControl:
			pipeline = asPipeline(section, name)
		default:
			pipeline = pipelineLine.FindStringSubmatch(pipelines[0])[1]
			plain = append(plain, slices.DeleteFunc(section, pipelineLine.MatchString)...)
		}
		if *into != "" && *into != pipeline {
			return nil, false
		}
		*into = pipeline
	}
	return plain, true
}

// asPipeline returns a pipeline that renders the entries of a section, with the conditions around them.
func asPipeline(section []string, name string) string {
	var entries []string
	for _, line := range section {
		if line = strings.TrimSpace(line); line != name+":" && !strings.HasPrefix(line, "controller-gen.") {
			entries = append(entries, line)
		}
	}
	return "tpl " + strconv.Quote(strings.Join(entries, "\n")) + " ."
}
