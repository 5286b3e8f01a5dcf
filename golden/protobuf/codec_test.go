package protobuf

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	copies "github.com/kindsmith/kindsmith/golden/cases/protobuf/api/copies/v1"
	"github.com/kindsmith/kindsmith/golden/cases/protobuf/api/install"
	v1 "github.com/kindsmith/kindsmith/golden/cases/protobuf/api/wire/v1"
	v2 "github.com/kindsmith/kindsmith/golden/cases/protobuf/api/wire/v2"
)

// These numbers are in the case's kindsmith.protobuf.lock.
const (
	specField, rootField, nextField, treeField       = 513, 108, 1759, 1257
	portField, ratioField, anythingField, hostsField = 843, 1006, 1923, 2045
	settingsField, gapsField, sizeAsIntField         = 271, 1667, 1309
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	must(tb, err)
	return data
}

func toJSON(tb testing.TB, value any) []byte {
	tb.Helper()
	text, err := json.Marshal(value)
	must(tb, err)
	return text
}

func parse(tb testing.TB, text []byte) (value any) {
	tb.Helper()
	must(tb, utiljson.Unmarshal(text, &value))
	return value
}

func sample(tb testing.TB) *v1.Sample {
	tb.Helper()
	object := &v1.Sample{}
	must(tb, utiljson.Unmarshal(read(tb, "testdata/sample.json"), object))
	return object
}

func wantSample(t *testing.T, got any) {
	t.Helper()
	if difference := cmp.Diff(parse(t, read(t, "testdata/sample.json")), parse(t, toJSON(t, got))); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

// TestStoredBytesOpen reads what the first release with protobuf wrote. Never record that file again.
func TestStoredBytesOpen(t *testing.T) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(string(read(t, "testdata/sample.hex"))), ""))
	must(t, err)
	for _, object := range []message{&v1.Sample{}, &v2.Sample{}} {
		must(t, object.Unmarshal(data))
		wantSample(t, object)
	}
	var partial metav1.PartialObjectMetadata
	if must(t, partial.Unmarshal(data)); partial.Name != "a" {
		t.Errorf("Kubernetes finds the metadata %v", partial.ObjectMeta)
	}
}

type countingWriter struct {
	bytes.Buffer
	writes int
}

func (w *countingWriter) Write(data []byte) (int, error) {
	w.writes++
	return w.Buffer.Write(data)
}

func TestListsStream(t *testing.T) {
	scheme := install.NewScheme()
	service, _ := shapes(t)[0].ours.(*copies.Service)
	list := &copies.ServiceList{ListMeta: metav1.ListMeta{Continue: "x"}, Items: []copies.Service{*service, {}}}
	list.SetGroupVersionKind(copies.GroupVersion.WithKind("ServiceList"))
	var whole, streamed countingWriter
	must(t, protobuf.NewSerializer(scheme, scheme).Encode(list, &whole))
	serializer := protobuf.NewSerializerWithOptions(scheme, scheme,
		protobuf.SerializerOptions{StreamingCollectionsEncoding: true})
	must(t, serializer.Encode(list, &streamed))
	if streamed.writes == 1 || !bytes.Equal(whole.Bytes(), streamed.Bytes()) {
		t.Errorf("%d writes gave\n%x\nwant several that give\n%x", streamed.writes, streamed.Bytes(), whole.Bytes())
	}
	decoded, err := runtime.Decode(serializer, streamed.Bytes())
	must(t, err)
	if difference := cmp.Diff(string(toJSON(t, list)), string(toJSON(t, decoded))); difference != "" {
		t.Error(difference)
	}
}

// nest puts content into a field of a field, and so on, with the outermost first.
func nest(content []byte, fields ...protowire.Number) []byte {
	var headers [][]byte
	size := len(content)
	for _, field := range slices.Backward(fields) {
		header := protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.BytesType), uint64(size))
		headers, size = append(headers, header), size+len(header)
	}
	slices.Reverse(headers)
	return append(bytes.Join(headers, nil), content...)
}

func varint(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

func TestBadBytesAreErrors(t *testing.T) {
	deep := func(first protowire.Number, repeated ...protowire.Number) []byte {
		return nest(nil, append([]protowire.Number{specField, first}, slices.Repeat(repeated, 200_000)...)...)
	}
	tagged := func(field protowire.Number, wireType protowire.Type) []byte {
		return protowire.AppendTag(nil, field, wireType)
	}
	nan := protowire.AppendFixed64(tagged(ratioField, protowire.Fixed64Type), math.Float64bits(math.NaN()))
	for name, test := range map[string]struct {
		data []byte
		want string
	}{
		"deep structs":       {deep(rootField, nextField), "nested too deeply"},
		"deep maps":          {deep(treeField, 1, 2), "nested too deeply"},
		"deep JSON":          {nest(bytes.Repeat([]byte("["), 200_000), specField, anythingField), "max depth"},
		"no JSON":            {nest([]byte("{"), specField, anythingField), "unexpected end"},
		"a huge length":      {protowire.AppendVarint(tagged(specField, protowire.BytesType), math.MaxUint64), "EOF"},
		"an endless number":  {bytes.Repeat([]byte{0xff}, 20), "too long"},
		"a group":            {tagged(999, protowire.StartGroupType), "not supported"},
		"a wrong wire type":  {nest(varint(hostsField, 1), specField), "wrong wire type"},
		"too large a number": {nest(varint(portField, 65536), specField), "65536 does not fit in uint16"},
		"not a number":       {nest(nan, specField), "JSON has no number NaN"},
		"an earlier type":    {nest(varint(sizeAsIntField, 1), specField), `"size" was written as another type`},
		"go-to-protobuf's":   {nest(nil, 2), "other field numbers"},
	} {
		var before, after goruntime.MemStats
		goruntime.ReadMemStats(&before)
		err := new(v1.Sample).Unmarshal(test.data)
		goruntime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8<<20 {
			t.Errorf("%s: %d bytes took %d bytes of memory", name, len(test.data), allocated)
		}
	}
}

func TestWhatJSONCannotHoldIsNotWritten(t *testing.T) {
	for _, spec := range []v1.SampleSpec{{Ratio: new(math.Inf(1))}, {Anything: &runtime.RawExtension{Raw: []byte("{")}}} {
		if data, err := (&v1.Sample{Spec: &spec}).Marshal(); err == nil {
			t.Errorf("got %x", data)
		}
	}
}

func TestOtherRevisionsOfTheSpecAreRead(t *testing.T) {
	for name, test := range map[string]struct {
		data []byte
		want string
	}{
		"a later field is skipped": {
			nest(append(varint(999, 1), varint(portField, 2)...), specField), `{"count":0,"port":2}`,
		},
		"an unknown field is named now": {
			nest([]byte(`{"level":4}`), specField, settingsField, 15), `{"count":0,"settings":{"level":4}}`,
		},
	} {
		var object v1.Sample
		must(t, object.Unmarshal(test.data))
		if got := string(toJSON(t, object.Spec)); got != test.want {
			t.Errorf("%s: got %s", name, got)
		}
		if object.Spec.Settings != nil && object.Spec.Settings.Level == nil {
			t.Errorf("%s: the value is not in its Go field", name)
		}
	}
}

// FuzzUnmarshal shows that any bytes give an error, or else an object that encodes and then stays the same.
func FuzzUnmarshal(f *testing.F) {
	data, err := sample(f).Marshal()
	must(f, err)
	for end := range len(data) + 1 {
		f.Add(data[:end])
	}
	f.Add(nest(varint(2, math.MaxInt64), specField, gapsField))
	f.Fuzz(func(t *testing.T, data []byte) {
		var encoded [3][]byte
		for i := range encoded {
			var object v1.Sample
			err := object.Unmarshal(data)
			if err != nil && i == 0 {
				return
			}
			must(t, err)
			data, err = object.Marshal()
			must(t, err)
			encoded[i] = data
		}
		if !bytes.Equal(encoded[1], encoded[2]) {
			t.Errorf("%x became %x", encoded[1], encoded[2])
		}
	})
}
