package conversion

import (
	"fmt"
	"math"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	storesv1 "github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/v1"
	storesv1alpha1 "github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/v1alpha1"
)

func convertStoreSpecTimeoutV1alpha1ToV1(in int32) (metav1.Duration, error) {
	return metav1.Duration{Duration: time.Duration(in) * time.Second}, nil
}

func convertStoreSpecTimeoutV1ToV1alpha1(in metav1.Duration) (int32, error) {
	if math.Abs(in.Seconds()) > math.MaxInt32 {
		return 0, fmt.Errorf("%s is too long", in.Duration)
	}
	return int32(in.Seconds()), nil
}

func computeStoreSpecHostV1alpha1ToV1(in *storesv1alpha1.Store) (*string, error) {
	if in.Spec == nil || in.Spec.Address == nil {
		return nil, nil
	}
	host, _, _ := strings.Cut(*in.Spec.Address, ":")
	return &host, nil
}

func computeStoreSpecAddressV1ToV1alpha1(in *storesv1.Store) (*string, error) {
	if in.Spec == nil || in.Spec.Host == nil {
		return nil, nil
	}
	address := *in.Spec.Host + ":443"
	return &address, nil
}
