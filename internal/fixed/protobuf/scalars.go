package protobuf

import (
	"encoding/binary"
	"fmt"
	"math"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// SizeString returns the size of a string field.
func SizeString[T ~string](field int, in *T) int {
	return sizeTag(field) + sizeVarint(uint64(len(*in))) + len(*in)
}

// WriteString writes a string field.
func WriteString[T ~string](b Buffer, field int, in *T) Buffer { return b.text(field, string(*in)) }

// ReadString reads a string field.
func ReadString[T ~string](r *Reader, out *T) { *out = T(r.bytes(delimitedType)) }

// SizeBytes returns the size of a bytes field.
func SizeBytes[T ~[]byte](field int, in *T) int {
	if *in == nil {
		return 0
	}
	return SizeField(field, len(*in))
}

// WriteBytes writes a bytes field.
func WriteBytes[T ~[]byte](b Buffer, field int, in *T) Buffer {
	if *in == nil {
		return b
	}
	start := len(b) - len(*in)
	copy(b[start:], *in)
	return b[:start].Field(field, len(b))
}

// ReadBytes reads a bytes field.
func ReadBytes[T ~[]byte](r *Reader, out *T) { *out = append(T{}, r.bytes(delimitedType)...) }

// SizeBool returns the size of a bool field.
func SizeBool[T ~bool](field int, _ *T) int { return sizeTag(field) + 1 }

// WriteBool writes a bool field.
func WriteBool[T ~bool](b Buffer, field int, in *T) Buffer {
	var number uint64
	if *in {
		number = 1
	}
	return b.tagged(field, varintType, number)
}

// ReadBool reads a bool field.
func ReadBool[T ~bool](r *Reader, out *T) { *out = T(r.expect(varintType) && r.number != 0) }

// SizeInt returns the size of an integer field.
func SizeInt[T integer](field int, in *T) int { return sizeTag(field) + sizeVarint(uint64(*in)) }

// WriteInt writes an integer field. Integers of every width are written alike.
func WriteInt[T integer](b Buffer, field int, in *T) Buffer {
	return b.tagged(field, varintType, uint64(*in))
}

// ReadInt reads an integer field. As in JSON, a value that does not fit is an error.
func ReadInt[T integer](r *Reader, out *T) {
	if *out = T(r.number); r.expect(varintType) && uint64(*out) != r.number {
		r.fail(fmt.Errorf("%d does not fit in %T", int64(r.number), *out))
	}
}

// SizeFloat returns the size of a double field.
func SizeFloat[T ~float32 | ~float64](field int, _ *T) int { return sizeTag(field) + 8 }

// WriteFloat writes a double field.
func WriteFloat[T ~float32 | ~float64](b Buffer, field int, in *T) Buffer {
	check(checkFinite(float64(*in)))
	start := len(b) - 8
	binary.LittleEndian.PutUint64(b[start:], math.Float64bits(float64(*in)))
	return b[:start].varint(uint64(field<<3 | fixed64Type))
}

// ReadFloat reads a double field.
func ReadFloat[T ~float32 | ~float64](r *Reader, out *T) {
	if data := r.bytes(fixed64Type); data != nil {
		*out = T(math.Float64frombits(binary.LittleEndian.Uint64(data)))
		r.fail(checkFinite(float64(*out)))
	}
}

// checkFinite refuses a number that no JSON client could read.
func checkFinite(number float64) error {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return fmt.Errorf("JSON has no number %v", number)
	}
	return nil
}
