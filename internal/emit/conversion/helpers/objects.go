package helpers

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// zzRetype returns the result's apiVersion and kind. They stay empty if the source and the target have none.
func zzRetype(source, target metav1.TypeMeta, apiVersion, kind string) metav1.TypeMeta {
	if source.APIVersion == "" && target.APIVersion == "" {
		return metav1.TypeMeta{}
	}
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}

func zzConvertItems[In, Out any](in []In, convert func(*In, *Out) error) ([]Out, error) {
	if in == nil {
		return nil, nil
	}
	out := make([]Out, len(in))
	for i := range in {
		if err := convert(&in[i], &out[i]); err != nil {
			return nil, err
		}
	}
	return out, nil
}
