package converter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// maxReviewBytes bounds a request. The API server sends all the objects of a list in one.
const maxReviewBytes = 256 << 20

// Handler is the conversion webhook for the kinds of some tables.
type Handler struct{ Tables []*Table }

// review is a ConversionReview, which is the same in apiextensions.k8s.io/v1 and v1beta1.
type review struct {
	metav1.TypeMeta `json:",inline"`
	Request         *request  `json:"request,omitempty"`
	Response        *response `json:"response,omitempty"`
}

type request struct {
	UID               string           `json:"uid"`
	DesiredAPIVersion string           `json:"desiredAPIVersion"`
	Objects           []map[string]any `json:"objects"`
}

type response struct {
	UID              string           `json:"uid"`
	Result           metav1.Status    `json:"result"`
	ConvertedObjects []map[string]any `json:"convertedObjects"`
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "send a ConversionReview with POST", http.StatusMethodNotAllowed)
		return
	}
	var in review
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxReviewBytes))
	if err == nil {
		err = utiljson.Unmarshal(body, &in)
	}
	switch tooLarge := new(http.MaxBytesError); {
	case errors.As(err, &tooLarge):
		message := fmt.Sprintf("the ConversionReview is past the limit of %d bytes", tooLarge.Limit)
		http.Error(w, message, http.StatusRequestEntityTooLarge)
	case err != nil:
		http.Error(w, "cannot read the ConversionReview: "+err.Error(), http.StatusBadRequest)
	case in.Request == nil:
		http.Error(w, "the ConversionReview has no request", http.StatusBadRequest)
	default:
		w.Header().Set("Content-Type", "application/json")
		// This fails only if the API server has gone, and then there is nobody to tell.
		_ = json.NewEncoder(w).Encode(review{TypeMeta: in.TypeMeta, Response: h.convert(in.Request)})
	}
}

func (h Handler) convert(r *request) *response {
	answer := &response{UID: r.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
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
		from := (&unstructured.Unstructured{Object: object}).GroupVersionKind()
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
