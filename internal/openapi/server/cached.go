package server

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/environment"
	utilfeature "k8s.io/apiserver/pkg/util/feature"

	"github.com/kindsmith/kindsmith/internal/util/cache"
)

// cached returns the errors of a validation, and runs it only if the cache lacks them. The inputs hold all that it
// reads. The errors are decoded from their stored form either way, so the cache cannot change them.
func cached(validate func() (field.ErrorList, error), inputs ...string) (field.ErrorList, error) {
	// A program that links kindsmith can change these two settings of the server's code while it runs.
	settings := fmt.Sprint(utilfeature.DefaultFeatureGate, environment.DefaultCompatibilityVersion())
	data, err := cache.For(append(inputs, settings)...).Do(func() ([]byte, error) {
		errs, err := validate()
		if err != nil {
			return nil, err
		}
		return encodeErrors(errs)
	})
	if err != nil {
		return nil, err
	}
	return decodeErrors(data)
}

// encodeErrors keeps an invalid value only if it is text. The others are as large as whole schemas.
func encodeErrors(errs field.ErrorList) ([]byte, error) {
	for _, err := range errs {
		if _, isText := err.BadValue.(string); !isText && err.Type == field.ErrorTypeInvalid {
			err.BadValue = nil
		}
	}
	return json.Marshal(errs)
}

func decodeErrors(data []byte) (field.ErrorList, error) {
	var errs field.ErrorList
	if err := json.Unmarshal(data, &errs); err != nil {
		return nil, err
	}
	for _, err := range errs {
		if err.BadValue == nil {
			err.BadValue = field.OmitValueType{}
		}
	}
	return errs, nil
}
