package protobuf

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	copies "github.com/kindsmith/kindsmith/golden/cases/protobuf/api/copies/v1"
)

type message interface {
	Reset()
	Marshal() ([]byte, error)
	Unmarshal(data []byte) error
}

// shape is one object in our type and in that of Kubernetes.
type shape struct {
	name         string
	text         []byte
	ours, theirs message
}

func shapes(tb testing.TB) []shape {
	tb.Helper()
	var endpoints []string
	for i := range 100 {
		endpoints = append(endpoints, fmt.Sprintf(`{"addresses": ["10.244.3.%d"], "nodeName": "node-%[1]d",
			"zone": "west-1", "conditions": {"ready": true, "serving": true, "terminating": false},
			"targetRef": {"kind": "Pod", "namespace": "shop", "name": "frontend-7d9c5b-%[1]d",
				"uid": "6f1c1d0e-8a52-4a3b-9d7e-0c5b3a1f2e44"}}`, i))
	}
	slice := `{"metadata": {"name": "frontend-x7k2p", "namespace": "shop"}, "addressType": "IPv4",
		"ports": [{"name": "http", "protocol": "TCP", "port": 8080}], "endpoints": [` + strings.Join(endpoints, ",") + `]}`
	all := []shape{
		{"Service", read(tb, "testdata/service.json"), &copies.Service{}, &corev1.Service{}},
		{"EndpointSlice", []byte(slice), &copies.EndpointSlice{}, &discoveryv1.EndpointSlice{}},
	}
	for i, s := range all {
		must(tb, json.Unmarshal(s.text, s.ours))
		must(tb, json.Unmarshal(s.text, s.theirs))
		all[i].text = toJSON(tb, s.ours)
	}
	return all
}

func TestBenchmarksCompareEqualObjects(t *testing.T) {
	for _, s := range shapes(t) {
		if !reflect.DeepEqual(parse(t, s.text), parse(t, toJSON(t, s.theirs))) {
			t.Errorf("ours is\n%s\nand theirs is\n%s", s.text, toJSON(t, s.theirs))
		}
	}
}

func BenchmarkCodec(b *testing.B) {
	encode := func(object message) func() error {
		return func() error {
			_, err := object.Marshal()
			return err
		}
	}
	decode := func(object message) func() error {
		data, err := object.Marshal()
		must(b, err)
		return func() error {
			object.Reset()
			return object.Unmarshal(data)
		}
	}
	for _, s := range shapes(b) {
		decodeJSON := func() error {
			s.ours.Reset()
			return utiljson.Unmarshal(s.text, s.ours)
		}
		b.Run(s.name+"/encode/upstream", func(b *testing.B) { takeTurns(b, encode(s.ours), encode(s.theirs)) })
		b.Run(s.name+"/decode/upstream", func(b *testing.B) { takeTurns(b, decode(s.ours), decode(s.theirs)) })
		b.Run(s.name+"/decode/json", func(b *testing.B) { takeTurns(b, decode(s.ours), decodeJSON) })
	}
}

// takeTurns times two functions in short turns, so that other work on the machine slows both alike.
func takeTurns(b *testing.B, ours, theirs func() error) {
	b.Helper()
	const calls = 20
	var spent [2]time.Duration
	for b.Loop() {
		for side, work := range []func() error{ours, theirs} {
			start := time.Now()
			for range calls {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
			spent[side] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[0])/float64(b.N*calls), "ns/op")
	b.ReportMetric(float64(spent[1])/float64(b.N*calls), "their-ns/op")
	b.ReportMetric(float64(spent[0])/float64(spent[1]), "ratio")
}
