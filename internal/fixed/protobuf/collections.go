package protobuf

import "slices"

// Ensure returns a pointer, after giving it a zero value if it is nil.
func Ensure[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}

// SizePointer returns the size of an element that may be nil.
func SizePointer[T any](field int, in **T, size func(int, *T) int) int {
	if *in == nil {
		return 0
	}
	return size(field, *in)
}

// WritePointer writes an element that may be nil.
func WritePointer[T any](b Buffer, field int, in **T, write writeFunc[T]) Buffer {
	if *in == nil {
		return b
	}
	return write(b, field, *in)
}

// ReadPointer reads an element that may be nil.
func ReadPointer[T any](r *Reader, out **T, read func(*Reader, *T)) { read(r, Ensure(out)) }

// SizeList returns the size of a list.
func SizeList[L ~[]T, T any](field int, in *L, size func(int, *T) int) int {
	if *in == nil {
		return 0
	}
	total := 0
	for i := range *in {
		n := size(elements, &(*in)[i])
		if n == 0 {
			n = SizeInt(nulls, &i)
		}
		total += n
	}
	return SizeField(field, total)
}

// WriteList writes a list.
func WriteList[L ~[]T, T any](b Buffer, field int, in *L, write writeFunc[T]) Buffer {
	if *in == nil {
		return b
	}
	end := len(b)
	for i := len(*in) - 1; i >= 0; i-- {
		itemEnd := len(b)
		if b = write(b, elements, &(*in)[i]); len(b) == itemEnd {
			b = b.tagged(nulls, varintType, uint64(i))
		}
	}
	return b.Field(field, end)
}

// ReadList reads a list. It counts the items first, so that it allocates once.
func ReadList[L ~[]T, T any](r *Reader, out *L, read func(*Reader, *T)) {
	message, count := r.Message(), 0
	var nullIndexes []int
	for c := message; r.Next(&c); {
		switch r.Field {
		case elements:
			count++
		case nulls:
			var index int
			ReadInt(r, &index)
			nullIndexes = append(nullIndexes, index)
		default:
			r.Skip()
		}
	}
	slices.Sort(nullIndexes)
	*out = make(L, count+len(nullIndexes))
	for c, i := message, 0; r.Next(&c); {
		if r.Field != elements {
			continue
		}
		for len(nullIndexes) > 0 && nullIndexes[0] == i {
			nullIndexes, i = nullIndexes[1:], i+1
		}
		read(r, &(*out)[i])
		i++
	}
}

// SizeMap returns the size of a map.
func SizeMap[M ~map[K]T, K ~string, T any](field int, in *M, size func(int, *T) int) int {
	if *in == nil {
		return 0
	}
	// One variable serves every entry, because taking its address allocates.
	total, element := 0, new(T)
	for name, v := range *in {
		*element = v
		if n := size(value, element); n > 0 {
			total += SizeField(elements, SizeString(key, &name)+n)
		} else {
			total += SizeString(nulls, &name)
		}
	}
	return SizeField(field, total)
}

// WriteMap writes a map in the order of its keys. The API server compares bytes to see whether an object has changed.
func WriteMap[M ~map[K]T, K ~string, T any](b Buffer, field int, in *M, write writeFunc[T]) Buffer {
	if *in == nil {
		return b
	}
	names := make([]K, 0, 16)
	for name := range *in {
		names = append(names, name)
	}
	slices.Sort(names)
	end, element := len(b), new(T)
	for i := len(names) - 1; i >= 0; i-- {
		name, entryEnd := names[i], len(b)
		*element = (*in)[name]
		if b = write(b, value, element); len(b) == entryEnd {
			b = WriteString(b, nulls, &name)
		} else {
			b = WriteString(b, key, &name).Field(elements, entryEnd)
		}
	}
	return b.Field(field, end)
}

// ReadMap reads a map.
func ReadMap[M ~map[K]T, K ~string, T any](r *Reader, out *M, read func(*Reader, *T)) {
	*out = M{}
	element := new(T)
	for c := r.Message(); r.Next(&c); {
		var name K
		var zero T
		*element = zero
		switch r.Field {
		case elements:
			readEntry(r, &name, element, read)
		case nulls:
			ReadString(r, &name)
		default:
			r.Skip()
			continue
		}
		(*out)[name] = *element
	}
}

func readEntry[K ~string, T any](r *Reader, name *K, element *T, read func(*Reader, *T)) {
	c := r.Message()
	c.depth-- // JSON has no level for an entry.
	for r.Next(&c) {
		switch r.Field {
		case key:
			ReadString(r, name)
		case value:
			read(r, element)
		default:
			r.Skip()
		}
	}
}
