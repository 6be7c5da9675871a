package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"time"
)

// modified is every member's time, since a checkout's own times differ from clone to clone.
var modified = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

// pack returns an archive that unpacks into one folder of the same name.
func pack(version string, t target, files []file) (name string, data []byte, err error) {
	folder := fmt.Sprintf("racefeedd_%s_%s_%s", version, t.os, t.arch)
	extension, write := ".tar.gz", writeTar
	if t.os == "windows" {
		extension, write = ".zip", writeZip
	}
	var archive bytes.Buffer
	err = write(&archive, folder, files)
	return folder + extension, archive.Bytes(), err
}

func writeTar(w io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
