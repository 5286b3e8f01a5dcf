package protobuf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// maxDepth is how deeply objects, lists and maps may nest. encoding/json has the same limit.
const maxDepth = 10000

// Reader stands at one field of a message. After an error it reads no more fields, so only its end needs a check.
type Reader struct {
	data []byte
	err  error

	// Field is the number of the field.
	Field    int
	wireType uint64
	// number is the value of a scalar, and content says where a message or text is.
	number  uint64
	content Cursor
}

// Cursor is the part of a message that is still to be read.
type Cursor struct{ pos, end, depth int }

// Unmarshal reads a message into out, which keeps no reference to data.
func Unmarshal[T any](data []byte, out *T, read func(*Reader, *T)) error {
	r := Reader{data: data, wireType: delimitedType, content: Cursor{end: len(data)}}
	if read(&r, out); r.err != nil {
		return fmt.Errorf("reading protobuf field %d: %w", r.Field, r.err)
	}
	return nil
}

// Message returns a cursor for the fields inside this field.
func (r *Reader) Message() Cursor {
	r.expect(delimitedType)
	if r.content.depth > maxDepth {
		r.fail(errors.New("the message is nested too deeply"))
	}
	return r.content
}

// Next moves to the next field of a message, and reports whether there is one.
func (r *Reader) Next(c *Cursor) bool {
	if c.pos == c.end || r.err != nil {
		return false
	}
	data := r.data[c.pos:c.end]
	tag, size := varint(data)
	r.Field, r.wireType = int(tag>>3), tag&7
	if size == 0 || tag > math.MaxUint32 {
		return r.fail(errNumber)
	}
	var length uint64
	switch r.wireType {
	case varintType, delimitedType:
		number, numberSize := varint(data[size:])
		if numberSize == 0 {
			return r.fail(errNumber)
		}
		r.number, size = number, size+numberSize
		if r.wireType == delimitedType {
			length = number
		}
	case fixed64Type:
		length = 8
	case fixed32Type:
		length = 4
	default:
		return r.fail(fmt.Errorf("the wire type %d is not supported", r.wireType))
	}
	if length > uint64(len(data)-size) {
		return r.fail(io.ErrUnexpectedEOF)
	}
	start := c.pos + size
	c.pos = start + int(length)
	r.content = Cursor{start, c.pos, c.depth + 1}
	return true
}

// varint returns the number at the start of data and its size, which is 0 if there is none. Unlike binary.Uvarint,
// it is small enough to be inlined.
func varint(data []byte) (number uint64, size int) {
	for i, b := range data {
		if i == binary.MaxVarintLen64 {
			break
		}
		number |= uint64(b&0x7f) << (7 * i & 63)
		if b < 0x80 {
			return number, i + 1
		}
	}
	return 0, 0
}

// Skip passes over a field that the type does not have. No property has a low number, so such a field is from another
// generator, and skipping it would drop the object's data.
func (r *Reader) Skip() {
	if r.Field < FirstProperty {
		r.fail(errors.New("the message was written with other field numbers"))
	}
}

// Retyped reports that the field holds a property in an encoding that the property no longer has.
func (r *Reader) Retyped(property string) {
	r.fail(fmt.Errorf("%q was written as another type", property))
}

func (r *Reader) expect(wireType uint64) bool {
	return r.wireType == wireType || r.fail(errWireType)
}

var (
	errWireType = errors.New("the value has the wrong wire type")
	errNumber   = errors.New("a number is cut off or too long")
)

// bytes returns the content of the field, which is part of the input.
func (r *Reader) bytes(wireType uint64) []byte {
	if !r.expect(wireType) {
		return nil
	}
	return r.data[r.content.pos:r.content.end]
}

// fail keeps the first error, and returns false. err may be nil.
func (r *Reader) fail(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return false
}
