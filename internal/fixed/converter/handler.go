package converter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// maxReviewBytes bounds a request. The API server sends all the objects of a list in one.
const maxReviewBytes = 256 << 20

// Handler is the webhook for the kinds of some tables. It takes ConversionReviews and AdmissionReviews.
type Handler struct {
	Tables []*Table
	// Validators has one for each table whose kinds can have hidden fields.
	Validators map[*Table]Validator
}

// review is a ConversionReview or an AdmissionReview, with the fields that the handler needs.
type review struct {
	metav1.TypeMeta `json:",inline"`
	Request         *request `json:"request,omitempty"`
	Response        any      `json:"response,omitempty"`
}

type request struct {
	UID string `json:"uid"`

	DesiredAPIVersion string           `json:"desiredAPIVersion"`
	Objects           []map[string]any `json:"objects"`

	Object      map[string]any       `json:"object"`
	OldObject   map[string]any       `json:"oldObject"`
	SubResource string               `json:"subResource"`
	Options     metav1.UpdateOptions `json:"options"`
}

type conversionResponse struct {
	UID              string           `json:"uid"`
	Result           metav1.Status    `json:"result"`
	ConvertedObjects []map[string]any `json:"convertedObjects"`
}

type admissionResponse struct {
	UID       string         `json:"uid"`
	Allowed   bool           `json:"allowed"`
	Status    *metav1.Status `json:"status,omitempty"`
	Patch     []byte         `json:"patch,omitempty"`
	PatchType string         `json:"patchType,omitempty"`
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "send a ConversionReview or an AdmissionReview with POST", http.StatusMethodNotAllowed)
		return
	}
	var in review
	var body bytes.Buffer
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxReviewBytes))
	if err == nil {
		err = utiljson.Unmarshal(body.Bytes(), &in)
	}
	out, isAdmission := review{TypeMeta: in.TypeMeta}, in.Kind == "AdmissionReview"
	switch tooLarge := new(http.MaxBytesError); {
	case errors.As(err, &tooLarge):
		message := fmt.Sprintf("the review is past the limit of %d bytes", tooLarge.Limit)
		http.Error(w, message, http.StatusRequestEntityTooLarge)
	case err != nil:
		http.Error(w, "cannot read the review: "+err.Error(), http.StatusBadRequest)
	case in.Request == nil:
		http.Error(w, "the review has no request", http.StatusBadRequest)
	case isAdmission && h.table(kindOf(in.Request.Object).GroupKind()) == nil:
		http.Error(w, "the AdmissionReview has no object of a kind that is converted here", http.StatusBadRequest)
	case isAdmission:
		out.Response = h.admit(r.Context(), in.Request)
	default:
		out.Response = h.convert(in.Request)
	}
	if out.Response != nil {
		w.Header().Set("Content-Type", "application/json")
		// This fails only if the API server has gone, and then there is nobody to tell.
		_ = json.NewEncoder(w).Encode(out)
	}
}

// admit answers both the mutating and the validating webhook, whose reviews look the same. Admitting an object again
// does not change it, so the validating one gets no patch. If it did, the API server would refuse the write.
func (h Handler) admit(ctx context.Context, r *request) *admissionResponse {
	write := Write{Object: r.Object, Old: r.OldObject, Subresource: r.SubResource, FieldManager: r.Options.FieldManager}
	table := h.table(kindOf(r.Object).GroupKind())
	admitted, err := table.Admit(ctx, write, h.Validators[table])
	if status := new(apierrors.StatusError); errors.As(err, &status) {
		return &admissionResponse{UID: r.UID, Status: &status.ErrStatus}
	}
	answer := &admissionResponse{UID: r.UID, Allowed: true}
	patch := appendPatch(nil, "/metadata/", metadataOf(r.Object), metadataOf(admitted))
	if metadataOf(r.Object) != nil {
		admitted["metadata"] = r.Object["metadata"]
	}
	if patch = appendPatch(patch, "/", r.Object, admitted); patch != nil {
		answer.Patch, answer.PatchType = []byte(encode(patch)), "JSONPatch"
	}
	return answer
}

var escape = strings.NewReplacer("~", "~0", "/", "~1").Replace

// appendPatch adds a JSON Patch operation for each field in which two objects differ.
func appendPatch(patch []any, prefix string, before, after map[string]any) []any {
	for name := range before {
		if fieldOf(after, name) == absent {
			patch = append(patch, map[string]any{"op": "remove", "path": prefix + escape(name)})
		}
	}
	for name, value := range after {
		if !equal(fieldOf(before, name), value) {
			patch = append(patch, map[string]any{"op": "add", "path": prefix + escape(name), "value": value})
		}
	}
	return patch
}

func (h Handler) convert(r *request) *conversionResponse {
	answer := &conversionResponse{UID: r.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	var err error
	if answer.ConvertedObjects, err = h.convertObjects(r); err != nil {
		answer.Result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
	}
	return answer
}

func (h Handler) convertObjects(r *request) ([]map[string]any, error) {
	to, err := schema.ParseGroupVersion(r.DesiredAPIVersion)
	if err != nil {
		return nil, err
	}
	converted := make([]map[string]any, len(r.Objects))
	for i, object := range r.Objects {
		from := kindOf(object)
		table := h.table(from.GroupKind())
		if table == nil || from.Group != to.Group {
			return nil, fmt.Errorf("object %d: there is no conversion for kind %q from %q to %q",
				i, from.Kind, from.GroupVersion(), to)
		}
		if converted[i], err = table.ConvertUnstructured(object, from, to.Version); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// table returns the one that has a kind, or nil. A group's kinds may be spread over several.
func (h Handler) table(kind schema.GroupKind) *Table {
	for _, table := range h.Tables {
		if table.Group == kind.Group && table.kind(kind.Kind) != nil {
			return table
		}
	}
	return nil
}
