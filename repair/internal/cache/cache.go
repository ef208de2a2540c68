// Package cache keeps results for a day, for one build of darn.
//
// A result may hold what tests have typed, so it is encrypted with a key that is made from its inputs. Whoever has
// those has the secrets anyway.
package cache

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// lifetime is short, since a page may show the date.
const lifetime = 24 * time.Hour

// Entry is the place for one result. The zero Entry keeps nothing.
type Entry struct {
	file   string
	cipher cipher.AEAD
}

// For returns the entry in a folder for some inputs, which must encode as JSON. With no folder it is zero.
func For(folder string, inputs ...any) Entry {
	self, _ := os.Executable() // then Stat fails
	program, err := os.Stat(self)
	if folder == "" || err != nil {
		return Entry{}
	}
	encoded, err := json.Marshal(append(inputs, program.Size(), program.ModTime()))
	if err != nil {
		return Entry{}
	}
	key := sha256.Sum256(encoded)
	block, _ := aes.NewCipher(key[:])              // the key has a valid length
	aead, _ := cipher.NewGCMWithRandomNonce(block) // the block is one of AES
	return Entry{filepath.Join(folder, fmt.Sprintf("%x.run", sha256.Sum256(key[:]))), aead}
}

// Read returns the result, or nil if there is none that is whole and recent.
func (e Entry) Read() []byte {
	if e.file == "" || expired(e.file) {
		return nil
	}
	sealed, _ := os.ReadFile(e.file) // then it does not open
	data, _ := e.cipher.Open(nil, nil, sealed, nil)
	return data
}

// Write keeps a result, and removes those that have expired.
func (e Entry) Write(data []byte) error {
	if e.file == "" {
		return nil
	}
	folder := filepath.Dir(e.file)
	entries, _ := os.ReadDir(folder) // it may not be there yet
	for _, entry := range entries {
		if name := filepath.Join(folder, entry.Name()); filepath.Ext(name) == ".run" && expired(name) {
			_ = os.Remove(name) // another darn may have been quicker
		}
	}
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(e.file, e.cipher.Seal(nil, nil, data, nil), 0o600))
}

func expired(file string) bool {
	info, err := os.Stat(file)
	return err != nil || time.Since(info.ModTime()) > lifetime
}
