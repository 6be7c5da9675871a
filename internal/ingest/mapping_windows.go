package ingest

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var openFileMapping = windows.NewLazySystemDLL("kernel32.dll").NewProc("OpenFileMappingW")

func openSharedMemory(name string) (*mapping, error) {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	handle, _, err := openFileMapping.Call(windows.FILE_MAP_READ, 0, uintptr(unsafe.Pointer(wide)))
	if handle == 0 {
		return nil, fmt.Errorf("its shared memory cannot be opened: %w", err)
	}
	// The view keeps the memory alive by itself.
	defer func() { _ = windows.CloseHandle(windows.Handle(handle)) }()
	address, err := windows.MapViewOfFile(windows.Handle(handle), windows.FILE_MAP_READ, 0, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("its shared memory cannot be mapped: %w", err)
	}
	var region windows.MemoryBasicInformation
	if err := windows.VirtualQuery(address, &region, unsafe.Sizeof(region)); err != nil {
		return nil, errors.Join(err, windows.UnmapViewOfFile(address))
	}
	// The address is outside Go's heap, so it was safe to hold as a number.
	data := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), region.RegionSize)
	mapped := time.Now()
	return &mapping{
		data: data, close: func() { _ = windows.UnmapViewOfFile(address) },
		// Only mapping it again tells whether the game has made new memory.
		outdated: func() bool { return time.Since(mapped) > remapAfter },
	}, nil
}
