package conversion

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/internalversion"
	storesv1 "github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/v1"
	storesv1alpha1 "github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/v1alpha1"
)

const oldStore = `{"apiVersion": "stores.example.com/v1alpha1", "kind": "Store", "metadata": {"name": "a"},
	"spec": {"class": "b", "replicas": 1, "legacy": true, "ports": [{"number": 80}]}}`

func TestVersioningCodecGoesThroughTheInternalVersion(t *testing.T) {
	codecs := serializer.NewCodecFactory(scheme)
	decoded, err := runtime.Decode(codecs.UniversalDecoder(), []byte(oldStore))
	must(t, err)
	internal, ok := decoded.(*internalversion.Store)
	if !ok {
		t.Fatalf("decoded a %T", decoded)
	}
	if port := internal.Spec.Listeners[0]; port.Port != 80 || port.Protocol == nil || *port.Protocol != "TCP" ||
		internal.APIVersion != "" {
		t.Errorf("not defaulted and converted: %+v", internal)
	}
	for encoder, want := range map[runtime.Encoder]string{
		codecs.LegacyCodec(storesv1.GroupVersion): "{volume: {class: b}, replicas: 1, " +
			"listeners: [{port: 80, protocol: TCP}]}",
		codecs.LegacyCodec(storesv1alpha1.GroupVersion): "{class: b, replicas: 1, legacy: true, " +
			"ports: [{number: 80, protocol: TCP}]}",
	} {
		text, err := runtime.Encode(encoder, internal)
		must(t, err)
		encoded := &unstructured.Unstructured{}
		recode(t, runtime.RawExtension{Raw: text}, &encoded.Object)
		expectSpec(t, encoded, want)
	}
}

func TestListsConvertTheirItems(t *testing.T) {
	codecs := serializer.NewCodecFactory(scheme)
	text := `{"apiVersion": "stores.example.com/v1alpha1", "kind": "StoreList", "metadata": {"continue": "next"},
		"items": [` + oldStore + `]}`
	original, err := runtime.Decode(codecs.UniversalDeserializer(), []byte(text))
	must(t, err)
	converted, returned := &storesv1.StoreList{}, &storesv1alpha1.StoreList{}
	must(t, scheme.Convert(original, converted, nil))
	if item := converted.Items[0]; converted.Continue != "next" || item.APIVersion != "stores.example.com/v1" ||
		item.Spec.Volume.Class != "b" {
		t.Errorf("not converted: %+v", converted)
	}
	must(t, scheme.Convert(converted, returned, nil))
	if difference := cmp.Diff(original, runtime.Object(returned)); difference != "" {
		t.Errorf("after the way back (-want +got):\n%s", difference)
	}
}
