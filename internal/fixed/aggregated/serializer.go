package aggregated

import (
	"fmt"
	"io"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/versioning"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// negotiatedSerializer reads requests and writes responses.
type negotiatedSerializer struct {
	convertor  *convertor
	mediaTypes []runtime.SerializerInfo
}

func newSerializer(c *convertor) negotiatedSerializer {
	s := negotiatedSerializer{convertor: c}
	factory := serializer.NewCodecFactory(c.Scheme, serializer.WithStreamingCollectionEncodingToJSON())
	for _, info := range factory.SupportedMediaTypes() {
		if info.MediaType == runtime.ContentTypeProtobuf {
			// Clients that prefer protobuf fall back to JSON only if it is not offered.
			if !c.api.Protobuf {
				continue
			}
			info.Serializer = throughGoTypes{info.Serializer, c}
			info.StrictSerializer = info.Serializer
		}
		s.mediaTypes = append(s.mediaTypes, info)
	}
	return s
}

func (s negotiatedSerializer) SupportedMediaTypes() []runtime.SerializerInfo { return s.mediaTypes }

func (s negotiatedSerializer) EncoderForVersion(encoder runtime.Encoder, to runtime.GroupVersioner) runtime.Encoder {
	c := s.convertor
	return versioning.NewCodec(encoder, nil, c, c, c, c, to, nil, c.Name())
}

func (s negotiatedSerializer) DecoderToVersion(decoder runtime.Decoder, to runtime.GroupVersioner) runtime.Decoder {
	c := s.convertor
	text, isText := decoder.(*json.Serializer)
	pruning := pruningDecoder{Decoder: decoder, convertor: c, isRequest: true, isStrict: isText && text.IsStrict()}
	return versioning.NewCodec(nil, pruning, c, c, c, c, nil, to, c.Name())
}

// pruningDecoder drops the fields that a kind's schema does not have.
type pruningDecoder struct {
	runtime.Decoder
	convertor *convertor
	// isRequest refuses malformed metadata, and isStrict reports the fields that are dropped.
	isRequest, isStrict bool
}

func (d pruningDecoder) Decode(
	data []byte, defaults *schema.GroupVersionKind, into runtime.Object,
) (runtime.Object, *schema.GroupVersionKind, error) {
	object, kind, err := d.Decoder.Decode(data, defaults, into)
	strictErr, isStrictErr := runtime.AsStrictDecodingError(err)
	u, isJSON := object.(*unstructured.Unstructured)
	if err != nil && !isStrictErr || !isJSON || d.convertor.resources[u.GroupVersionKind()] == nil {
		return object, kind, err
	}
	unknown, pruneErr := d.prune(u)
	if pruneErr != nil {
		return nil, kind, pruneErr
	}
	if !d.isStrict || len(unknown) == 0 {
		return u, kind, err
	}
	var errs []error
	if isStrictErr {
		errs = slices.Clone(strictErr.Errors())
	}
	for _, path := range unknown {
		errs = append(errs, fmt.Errorf(`unknown field "%s"`, path))
	}
	return u, kind, runtime.NewStrictDecodingError(errs)
}

func (d pruningDecoder) prune(object *unstructured.Unstructured) (unknown []string, err error) {
	options := objectmeta.ObjectMetaOptions{DropMalformedFields: !d.isRequest, ReturnUnknownFieldPaths: d.isStrict}
	meta, hasMeta, unknown, err := objectmeta.GetObjectMetaWithOptions(object.Object, options)
	if err != nil {
		return nil, err
	}
	for _, problem := range d.convertor.resources[object.GroupVersionKind()].schema.Prune(object.Object) {
		if problem.Origin == writepath.OriginUnknownField {
			unknown = append(unknown, problem.Field)
		} else if d.isRequest {
			return nil, problem
		}
	}
	if hasMeta {
		err = objectmeta.SetObjectMeta(object.Object, meta)
	}
	return unknown, err
}

// throughGoTypes lets the protobuf serializer take unstructured objects.
type throughGoTypes struct {
	runtime.Serializer
	convertor *convertor
}

func (s throughGoTypes) Encode(object runtime.Object, w io.Writer) error {
	if _, isJSON := object.(runtime.Unstructured); !isJSON {
		return s.Serializer.Encode(object, w)
	}
	typed, err := s.convertor.Scheme.New(object.GetObjectKind().GroupVersionKind())
	if err == nil {
		err = recode(object, typed)
	}
	if err != nil {
		return err
	}
	return s.Serializer.Encode(typed, w)
}

func (s throughGoTypes) Decode(
	data []byte, defaults *schema.GroupVersionKind, into runtime.Object,
) (runtime.Object, *schema.GroupVersionKind, error) {
	if _, isJSON := into.(*unstructured.Unstructured); !isJSON {
		return s.Serializer.Decode(data, defaults, into)
	}
	typed, kind, err := s.Serializer.Decode(data, defaults, nil)
	if err != nil {
		return nil, kind, err
	}
	typed.GetObjectKind().SetGroupVersionKind(*kind)
	return into, kind, recode(typed, into)
}

// recode copies an object through its JSON, which keeps the unknown fields that a Go type preserves.
func recode(in, out runtime.Object) error {
	data, err := utiljson.Marshal(in)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(data, out)
}
