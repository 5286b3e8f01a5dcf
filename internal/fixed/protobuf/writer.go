package protobuf

import (
	"encoding/binary"
	"reflect"
)

// Writer fills a buffer from its end, so that the length of a message is known when its turn comes.
type Writer struct {
	buffer []byte
	// Pos is the index of the byte that was written last.
	Pos int
	err error
}

// Marshal returns a message.
func Marshal[T any](in *T, size func(int, *T) int, write func(*Writer, int, *T)) ([]byte, error) {
	data := make([]byte, size(TopLevel, in))
	_, err := MarshalToEnd(data, in, write)
	return data, err
}

// MarshalToEnd writes a message to the end of a buffer that is large enough, and returns its size.
func MarshalToEnd[T any](buffer []byte, in *T, write func(*Writer, int, *T)) (int, error) {
	w := Writer{buffer: buffer, Pos: len(buffer)}
	write(&w, TopLevel, in)
	return len(buffer) - w.Pos, w.err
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

// Field makes a field of all that was written since Pos was end.
func (w *Writer) Field(field, end int) {
	if field != TopLevel {
		w.tagged(field, delimitedType, uint64(end-w.Pos))
	}
}

// tagged writes a tag and the number that follows it, which is a value or a length.
// Encoding spends most of its time here, so the two usual sizes are spelled out.
func (w *Writer) tagged(field, wireType int, number uint64) {
	tag := uint64(field<<3 | wireType)
	switch {
	case number < 1<<7 && tag < 1<<7:
		w.Pos -= 2
		binary.LittleEndian.PutUint16(w.buffer[w.Pos:], uint16(tag|number<<8))
	case number < 1<<7 && tag < 1<<14:
		w.Pos -= 3
		*(*[3]byte)(w.buffer[w.Pos:]) = [3]byte{byte(tag | 0x80), byte(tag >> 7), byte(number)}
	default:
		w.Pos -= sizeTag(field) + sizeVarint(number)
		rest := w.buffer[w.Pos:]
		binary.PutUvarint(rest[binary.PutUvarint(rest, tag):], number)
	}
}

// text writes a string field. Strings are most of an object, and nearly all are short and have a tag of two bytes.
func (w *Writer) text(field int, text string) {
	if len(text) >= 1<<7 || sizeTag(field) != 2 {
		w.Pos -= len(text)
		copy(w.buffer[w.Pos:], text)
		w.tagged(field, delimitedType, uint64(len(text)))
		return
	}
	w.Pos -= 3 + len(text)
	rest := w.buffer[w.Pos:]
	rest[2], rest[1], rest[0] = byte(len(text)), byte(field>>4), byte(field<<3|delimitedType|0x80)
	copy(rest[3:], text)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
