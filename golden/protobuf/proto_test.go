package protobuf

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/generator"
	v1 "github.com/kindsmith/kindsmith/golden/cases/protobuf/api/wire/v1"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

// compile reads .proto files with a compiler that is not ours. They can import those of Kubernetes.
func compile(t *testing.T, files map[string][]byte) protoreflect.FileDescriptor {
	t.Helper()
	modules, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Path}}/={{.Dir}}/",
		"k8s.io/api", "k8s.io/apimachinery").Output()
	must(t, err)
	open := func(name string) (io.ReadCloser, error) {
		if text, ok := files[name]; ok {
			return io.NopCloser(bytes.NewReader(text)), nil
		}
		for line := range strings.Lines(string(modules)) {
			if module, dir, _ := strings.Cut(strings.TrimSpace(line), "="); strings.HasPrefix(name, module) {
				return os.Open(dir + strings.TrimPrefix(name, module))
			}
		}
		return nil, os.ErrNotExist
	}
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{Accessor: open}}
	compiled, err := compiler.Compile(t.Context(), slices.Collect(maps.Keys(files))...)
	must(t, err)
	return compiled[0]
}

func TestAnIndependentDecoderReadsOurBytes(t *testing.T) {
	file := compile(t, map[string][]byte{"a.proto": read(t, "../cases/protobuf/api/wire/v1/generated.proto")})
	data, err := (&v1.SampleList{Items: []v1.Sample{*sample(t)}}).Marshal()
	must(t, err)
	list := dynamicpb.NewMessage(file.Messages().ByName("SampleList"))
	must(t, proto.Unmarshal(data, list))
	wantSample(t, messageJSON(t, list.Get(list.Descriptor().Fields().ByName("items")).List().Get(0).Message()))

	// That library writes fields in another order.
	data, err = proto.Marshal(list)
	must(t, err)
	var back v1.SampleList
	must(t, back.Unmarshal(data))
	wantSample(t, back.Items[0])
}

// messageJSON follows the rules of docs/reference/protobuf.md, and uses none of the generated Go.
func messageJSON(t *testing.T, m protoreflect.Message) any {
	t.Helper()
	if len(m.GetUnknown()) > 0 {
		t.Errorf("%s has fields that the .proto file lacks", m.Descriptor().Name())
	}
	fields := m.Descriptor().Fields()
	if own := kubernetesTypes[m.Descriptor().Name()]; own != nil {
		value := own()
		data, err := proto.Marshal(m.Interface())
		must(t, err)
		must(t, value.Unmarshal(data))
		return value
	}
	if fields.ByName("nulls") != nil {
		return collectionJSON(t, m)
	}
	object := map[string]any{}
	for field, value := range m.Range {
		if field.Name() == "unknownFields" {
			var unknown map[string]json.RawMessage
			must(t, json.Unmarshal(value.Bytes(), &unknown))
			for name, raw := range unknown {
				object[name] = raw
			}
		} else {
			object[field.JSONName()] = valueJSON(t, field, value)
		}
	}
	return object
}

type unmarshaler interface{ Unmarshal(data []byte) error }

var kubernetesTypes = map[protoreflect.Name]func() unmarshaler{
	"ObjectMeta":   func() unmarshaler { return new(metav1.ObjectMeta) },
	"Time":         func() unmarshaler { return new(metav1.Time) },
	"Duration":     func() unmarshaler { return new(metav1.Duration) },
	"Quantity":     func() unmarshaler { return new(resource.Quantity) },
	"IntOrString":  func() unmarshaler { return new(intstr.IntOrString) },
	"NodeSelector": func() unmarshaler { return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{}} },
}

func collectionJSON(t *testing.T, m protoreflect.Message) any {
	t.Helper()
	elements, nulls := m.Descriptor().Fields().ByNumber(1), m.Get(m.Descriptor().Fields().ByName("nulls")).List()
	if elements.IsMap() {
		object := map[string]any{}
		for key, value := range m.Get(elements).Map().Range {
			object[key.String()] = valueJSON(t, elements.MapValue(), value)
		}
		for i := range nulls.Len() {
			object[nulls.Get(i).String()] = nil
		}
		return object
	}
	list, items := []any{}, m.Get(elements).List()
	for i := range items.Len() {
		list = append(list, valueJSON(t, elements, items.Get(i)))
	}
	var indexes []int
	for i := range nulls.Len() {
		indexes = append(indexes, int(nulls.Get(i).Uint()))
	}
	slices.Sort(indexes)
	for _, index := range indexes {
		list = slices.Insert(list, index, nil)
	}
	return list
}

func valueJSON(t *testing.T, field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	t.Helper()
	switch {
	case field.Kind() == protoreflect.MessageKind:
		return messageJSON(t, value.Message())
	case field.Name() == "blob":
		return base64.StdEncoding.EncodeToString(value.Bytes())
	case field.Kind() == protoreflect.BytesKind:
		return json.RawMessage(value.Bytes())
	}
	return value.Interface()
}

func TestProtoFilesOfRandomSpecsCompile(t *testing.T) {
	const count = 20
	dir, files := t.TempDir(), map[string][]byte{}
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/random\n"), 0o600))
	texts := [][]byte{append([]byte("output: {protobuf: true}\n"), read(t, "../../specs/go-names/kindsmith.yaml")...)}
	for seed := range uint64(count) {
		var spec map[string]any
		must(t, json.Unmarshal(specs.Random(seed), &spec))
		spec["output"] = map[string]any{"protobuf": true}
		texts = append(texts, toJSON(t, spec))
	}
	for i, text := range texts {
		must(t, os.WriteFile(filepath.Join(dir, "kindsmith.yaml"), text, 0o600))
		result, err := generator.Generate(filepath.Join(dir, "kindsmith.yaml"))
		must(t, err)
		if result.Failed() {
			t.Fatalf("spec %d: %v", i, result.Diagnostics)
		}
		for _, file := range result.Files {
			if path.Ext(file.Path) == ".proto" {
				files[file.Path] = file.Content
			}
		}
	}
	if len(files) < len(texts) {
		t.Fatalf("%d specs gave %d files", len(texts), len(files))
	}
	compile(t, files)
}
