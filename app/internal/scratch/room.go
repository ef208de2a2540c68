package scratch

import "syscall"

// A volume keeps a twentieth of its room from jobs, up to these.
const (
	maxReservedBytes = 2 << 30
	maxReservedFiles = 50_000
)

// Room is how many more bytes and files a volume takes, and how many of them are kept from jobs.
type Room struct{ Bytes, Files, ReservedBytes, ReservedFiles int64 }

// RoomAt returns that of a folder's volume. It is zero if the folder has gone, and so are Files if there is no limit on
// them.
func RoomAt(dir string) Room {
	var s syscall.Statfs_t
	if syscall.Statfs(dir, &s) != nil {
		return Room{}
	}
	block := int64(s.Bsize) //nolint:unconvert // its type differs between systems
	return Room{
		Bytes: int64(s.Bavail) * block, ReservedBytes: min(int64(s.Blocks)*block/20, maxReservedBytes),
		Files: int64(s.Ffree), ReservedFiles: min(int64(s.Files)/20, maxReservedFiles),
	}
}

// Short reports whether less than twice the reserve is left.
func (r Room) Short() bool { return r.Bytes < 2*r.ReservedBytes || r.Files < 2*r.ReservedFiles }
