package protobuf

import "reflect"

// Buffer is the part of a buffer that is still free. It is filled from its end, so that the length of a message is
// known when its turn comes. Each function that writes returns what it has left free.
type Buffer []byte

type writeFunc[T any] func(b Buffer, field int, in *T) Buffer

// writeError is the panic with which a function that writes gives up. MarshalToEnd returns its error.
type writeError struct{ error }

func check(err error) {
	if err != nil {
		panic(writeError{err})
	}
}

// Marshal returns a message.
func Marshal[T any](in *T, size func(int, *T) int, write writeFunc[T]) ([]byte, error) {
	data := make([]byte, size(TopLevel, in))
	if _, err := MarshalToEnd(data, in, write); err != nil {
		return nil, err
	}
	return data, nil
}

// MarshalToEnd writes a message to the end of a buffer that is large enough, and returns its size.
func MarshalToEnd[T any](b Buffer, in *T, write writeFunc[T]) (size int, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case writeError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return len(b) - len(write(b, TopLevel, in)), nil
}

// IsZero reports whether a struct is unset.
func IsZero[T any](in *T) bool { return isZero(reflect.ValueOf(in).Elem()) }

// isZero is several times as fast as v.IsZero, which looks up the name of the first field that is set.
func isZero(v reflect.Value) bool {
	if v.Kind() != reflect.Struct {
		return v.IsZero()
	}
	for i := range v.NumField() {
		if !isZero(v.Field(i)) {
			return false
		}
	}
	return true
}

// SizeField returns the size of a field whose message or text has n bytes.
func SizeField(field, n int) int {
	if field == TopLevel {
		return n
	}
	return sizeTag(field) + sizeVarint(uint64(n)) + n
}

// sizeTag costs nothing for a constant. No field number needs more than three bytes.
func sizeTag(field int) int {
	if field < 1<<4 {
		return 1
	}
	if field < 1<<11 {
		return 2
	}
	return 3
}

func sizeVarint(number uint64) int {
	size := 1
	for ; number >= 0x80; number >>= 7 {
		size++
	}
	return size
}

// Field makes a field of all that was written since the buffer had the length end.
func (b Buffer) Field(field, end int) Buffer {
	if field == TopLevel {
		return b
	}
	return b.tagged(field, delimitedType, uint64(end-len(b)))
}

// tagged writes a tag and the number that follows it, which is a value or a length.
// Encoding spends most of its time here, so the two usual sizes are spelled out.
func (b Buffer) tagged(field, wireType int, number uint64) Buffer {
	tag, end := field<<3|wireType, len(b)
	switch {
	case number < 1<<7 && tag < 1<<7:
		b[end-2], b[end-1] = byte(tag), byte(number)
		return b[:end-2]
	case number < 1<<7 && tag < 1<<14:
		b[end-3], b[end-2], b[end-1] = byte(tag|0x80), byte(tag>>7), byte(number)
		return b[:end-3]
	}
	return b.varint(number).varint(uint64(tag))
}

func (b Buffer) varint(number uint64) Buffer {
	start := len(b) - sizeVarint(number)
	i := start
	for ; number >= 0x80; number >>= 7 {
		b[i] = byte(number | 0x80)
		i++
	}
	b[i] = byte(number)
	return b[:start]
}

// text writes a string field. Strings are most of an object, and nearly all are short and have a tag of two bytes.
func (b Buffer) text(field int, text string) Buffer {
	start := len(b) - len(text)
	copy(b[start:], text)
	if len(text) >= 1<<7 || sizeTag(field) != 2 {
		return b[:start].tagged(field, delimitedType, uint64(len(text)))
	}
	header := b[start-3 : start]
	header[0], header[1], header[2] = byte(field<<3|delimitedType|0x80), byte(field>>4), byte(len(text))
	return b[:start-3]
}
