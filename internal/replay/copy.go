package replay

import (
	"net/netip"
	"reflect"
	"slices"
	"unsafe"

	"github.com/huandu/go-clone"
)

// tables names the types of pointer that lead to a package's own constant data,
// and that the core tells apart by address. A copy keeps such a pointer as it
// is. They are named in text because they are not exported.
var tables = []string{"*f1.layout"}

// copy returns a session that plays on just as this one would, and about how
// many bytes it takes. It only reads this one.
//
// It works by reflection, so the core needs no code for it. Shared pointers,
// cycles, maps and interfaces keep their shape. What a feed holds must not
// include:
//   - a closure or method value, which would go on working on the original;
//   - a pointer to a field or an element, or two slices of one array, if a write
//     through one must be seen through the other;
//   - a pointer to a package's variable, unless its type is in tables.
func (s *session) copy() (*session, int64) { return deepCopy(s) }

func deepCopy[T any](v *T) (*T, int64) {
	m := meter{met: map[reflect.Type]bool{}, elements: map[reflect.Type]bool{}}
	m.allocator = clone.NewAllocator(nil, &clone.AllocatorMethods{New: m.new, MakeSlice: m.makeSlice, MakeMap: m.makeMap})
	// An address tells its family by comparing a pointer with one of package netip's.
	m.allocator.MarkAsScalar(reflect.TypeFor[netip.Addr]())
	return clone.MakeCloner(m.allocator).CloneSlowly(v).(*T), m.bytes
}

// meter allocates for a copy, and adds up what the copy will hold on to.
// Texts are left out, since copies share them.
type meter struct {
	allocator *clone.Allocator
	bytes     int64
	// met are the types that have been looked through for tables.
	met map[reflect.Type]bool
	// elements are the types that slices have been made of. The library builds
	// each element in a value of its own, which it then drops.
	elements map[reflect.Type]bool
}

func (m *meter) new(_ unsafe.Pointer, t reflect.Type) reflect.Value {
	// A struct is allocated before its fields are copied, so this is in time for them.
	if t.Kind() == reflect.Struct && !m.met[t] {
		m.met[t] = true
		for field := range t.Fields() {
			if slices.Contains(tables, field.Type.String()) {
				m.allocator.MarkAsOpaquePointer(field.Type)
			}
		}
	}
	if !m.elements[t] {
		m.bytes += int64(t.Size())
	}
	return reflect.New(t)
}

func (m *meter) makeSlice(_ unsafe.Pointer, t reflect.Type, length, capacity int) reflect.Value {
	// Room to grow is wasted on a checkpoint, but the library counts on it for plain numbers.
	if !clone.IsScalar(t.Elem().Kind()) {
		capacity = length
	}
	m.elements[t.Elem()] = true
	m.bytes += int64(capacity) * int64(t.Elem().Size())
	return reflect.MakeSlice(t, length, capacity)
}

func (m *meter) makeMap(_ unsafe.Pointer, t reflect.Type, n int) reflect.Value {
	// A map's table may be half empty.
	m.bytes += 2 * int64(n) * int64(t.Key().Size()+t.Elem().Size())
	return reflect.MakeMapWithSize(t, n)
}
