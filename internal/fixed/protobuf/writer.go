package protobuf

import (
	"encoding/binary"
	"math/bits"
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
func IsZero[T any](in *T) bool { return reflect.ValueOf(in).Elem().IsZero() }

// SizeField returns the size of a field whose message or text has n bytes.
func SizeField(field, n int) int {
	if field == TopLevel {
		return n
	}
	return sizeTag(field) + sizeVarint(uint64(n)) + n
}

func sizeTag(field int) int { return sizeVarint(uint64(field) << 3) }

func sizeVarint(number uint64) int { return int(9*uint(bits.Len64(number))+64) / 64 }

// Field makes a field of all that was written since Pos was end.
func (w *Writer) Field(field, end int) {
	if field != TopLevel {
		w.tagged(field, delimitedType, uint64(end-w.Pos))
	}
}

// tagged writes a tag and the number that follows it, which is a value or a length.
func (w *Writer) tagged(field, wireType int, number uint64) {
	tag := uint64(field<<3 | wireType)
	w.Pos -= sizeVarint(tag) + sizeVarint(number)
	binary.AppendUvarint(binary.AppendUvarint(w.buffer[:w.Pos], tag), number)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
