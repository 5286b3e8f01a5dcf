package apply

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
)

// Unmarshal decodes data into the fields of a configuration. If they would not give the same JSON again, it also keeps
// the data in extracted. That happens with unknown fields, with null, and with the structs of other packages, which
// leave out some zero values and write others.
func Unmarshal(data []byte, fields any, extracted *string) error {
	var exact map[string]any
	if err := json.Unmarshal(data, &exact); err != nil || exact == nil {
		return err
	}
	// controller-runtime decodes the server's answer into the configuration, and no apply may have managed fields.
	unstructured.RemoveNestedField(exact, "metadata", "managedFields")
	if err := json.Unmarshal(data, fields); err != nil {
		return err
	}
	decoded, err := toJSON(fields)
	if *extracted = ""; err != nil || reflect.DeepEqual(decoded, exact) {
		return err
	}
	data, err = json.Marshal(exact)
	*extracted = string(data)
	return err
}

// Marshal encodes the fields of a configuration. Wherever they have not changed since Unmarshal, it writes what
// extracted has. empty is a new value of the same type as fields.
func Marshal(fields, empty any, extracted string) ([]byte, error) {
	if extracted == "" {
		return json.Marshal(fields)
	}
	var exact any
	for _, target := range []any{&exact, empty} {
		if err := json.Unmarshal([]byte(extracted), target); err != nil {
			return nil, err
		}
	}
	before, err := toJSON(empty)
	if err != nil {
		return nil, err
	}
	now, err := toJSON(fields)
	if err != nil {
		return nil, err
	}
	return json.Marshal(update(exact, before, now))
}

// update makes the changes from before to now in exact, which is the JSON that before was decoded from.
func update(exact, before, now any) any {
	if reflect.DeepEqual(before, now) {
		return exact
	}
	switch now := now.(type) {
	case map[string]any:
		if before, isObject := before.(map[string]any); isObject {
			exact, _ := exact.(map[string]any)
			return updateObject(exact, before, now)
		}
	case []any:
		exact, _ := exact.([]any)
		if before, _ := before.([]any); len(before) == len(exact) {
			return updateList(exact, before, now)
		}
	}
	return now
}

func updateObject(exact, before, now map[string]any) map[string]any {
	result := map[string]any{}
	for name, value := range exact {
		if _, wasDecoded := before[name]; !wasDecoded {
			result[name] = value
		}
	}
	for name, value := range now {
		old, wasDecoded := before[name]
		_, wasExtracted := exact[name]
		switch {
		case !wasDecoded:
			result[name] = value
		case wasExtracted || !reflect.DeepEqual(old, value):
			result[name] = update(exact[name], old, value)
		}
	}
	return result
}

// updateList finds an item by its content, and a changed item by its position if the list has kept its length.
func updateList(exact, before, now []any) []any {
	result := slices.Clone(now)
	for i, item := range now {
		isSame := func(old any) bool { return reflect.DeepEqual(old, item) }
		j := slices.IndexFunc(before, isSame)
		if i < len(before) && isSame(before[i]) || j < 0 && len(before) == len(now) {
			j = i
		}
		if j >= 0 {
			result[i] = update(exact[j], before[j], item)
		}
	}
	return result
}

// toJSON goes through text, as apimachinery's converter to unstructured objects ignores the JSON option "string".
func toJSON(typed any) (result any, err error) {
	data, err := json.Marshal(typed)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	return result, err
}
