package fakeclient

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

// index stands for one of a manager's cache.
type index struct {
	object runtime.Object
	field  string
	values client.IndexerFunc
}

type indexKey struct {
	kind  schema.GroupVersionKind
	field string
}

// intercepted is a client with the user's interceptors, in which AddIndex can still find the router.
type intercepted struct {
	client.WithWatch
	router *router
}

// AddIndex is [Builder.WithIndex] for a client that is built already.
func AddIndex(c client.Client, object runtime.Object, field string, values client.IndexerFunc) error {
	switch c := c.(type) {
	case *router:
		return c.addIndex(index{object, field, values})
	case intercepted:
		return c.router.addIndex(index{object, field, values})
	case interface{ Unwrap() client.WithWatch }:
		return AddIndex(c.Unwrap(), object, field, values)
	default:
		return fmt.Errorf("a %T is not a fake client of this package", c)
	}
}

func (r *router) addIndex(added index) error {
	if !r.serves(added.object) {
		return fake.AddIndex(r.others(), added.object, added.field, added.values)
	}
	kind, err := r.server.KindOf(added.object)
	if err != nil {
		return err
	}
	if _, exists := r.indexes.LoadOrStore(indexKey{kind, added.field}, added.values); exists {
		return fmt.Errorf("%s already has an index of %s", kind.Kind, added.field)
	}
	return nil
}

// List leaves the fields that have no index to the server, which knows the selectable ones.
func (r *router) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	if !r.serves(list) {
		return r.others().List(ctx, list, opts...)
	}
	options := (&client.ListOptions{}).ApplyOptions(opts)
	filters, err := r.takeIndexed(list, options)
	if err != nil {
		return err
	}
	limit := int(options.Limit)
	if filters != nil {
		options.Limit = 0
	}
	if err := r.WithWatch.List(ctx, list, options); err != nil {
		return err
	}
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	for _, matches := range filters {
		items = slices.DeleteFunc(items, func(item runtime.Object) bool { return !matches(item.(client.Object)) })
	}
	if limit > 0 {
		items = items[:min(limit, len(items))]
	}
	for _, item := range items {
		r.hideManagedFields(item)
	}
	return meta.SetList(list, items)
}

// takeIndexed removes the requirements that have an index from the field selector, and returns them as filters.
func (r *router) takeIndexed(list client.ObjectList, options *client.ListOptions) ([]func(client.Object) bool, error) {
	kind, err := r.server.KindOf(list)
	if err != nil || options.FieldSelector == nil {
		return nil, err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	var filters []func(client.Object) bool
	var rest []fields.Selector
	for _, required := range options.FieldSelector.Requirements() {
		values, hasIndex := r.indexes.Load(indexKey{kind, required.Field})
		switch {
		case required.Operator == selection.NotEquals:
			// An index only finds equal values.
			rest = append(rest, fields.OneTermNotEqualSelector(required.Field, required.Value))
		case hasIndex:
			filters = append(filters, func(item client.Object) bool {
				return slices.Contains(values.(client.IndexerFunc)(item), required.Value)
			})
		default:
			rest = append(rest, fields.OneTermEqualSelector(required.Field, required.Value))
		}
	}
	options.FieldSelector = fields.AndSelectors(rest...)
	return filters, nil
}
