package isolate

import (
	"context"
	"os"
	"slices"

	"github.com/darn-ci/darn/app/internal/scratch"
)

// disk is the folders of the machine that a job writes to.
type disk struct {
	own []string
	// cache may be empty. Only what it gains over cached, in bytes, counts for the job.
	cache  string
	cached int64
	// volumes holds one folder on each of devices.
	volumes []string
	devices []uint64
}

func newDisk(ctx context.Context, job Job, cache string) *disk {
	d := &disk{own: slices.Compact([]string{job.Checkout, job.Scratch}), cache: cache}
	if cache != "" {
		d.cached = scratch.Size(ctx, cache, maxCache)
	}
	for _, dir := range []string{job.Checkout, job.Scratch, cache} {
		if info, err := os.Stat(dir); err == nil && !slices.Contains(d.devices, scratch.IDOf(info).Device) {
			d.volumes, d.devices = append(d.volumes, dir), append(d.devices, scratch.IDOf(info).Device)
		}
	}
	return d
}

// used returns the bytes that the job's files take. It counts no further than just past limit.
func (d *disk) used(ctx context.Context, limit int64) (size int64) {
	for _, dir := range d.own {
		size += scratch.Size(ctx, dir, limit-size)
	}
	if d.cache != "" {
		size += max(scratch.Size(ctx, d.cache, d.cached+limit-size)-d.cached, 0)
	}
	return size
}

// room is what is free on each volume of a disk.
type room []scratch.Room

func (d *disk) room() (r room) {
	for _, dir := range d.volumes {
		r = append(r, scratch.RoomAt(dir))
	}
	return r
}

// lostSince returns the most, in bytes, that can have been written since an earlier look.
func (r room) lostSince(earlier room) (lost int64) {
	for i := range earlier {
		lost += max(earlier[i].Bytes-r[i].Bytes, 0) + max(earlier[i].Files-r[i].Files, 0)*scratch.LeastTaken
	}
	return lost
}

// runsOutSince reports whether a volume has shrunk into its reserve. That also catches what a job hides from a count.
func (r room) runsOutSince(earlier room) bool {
	for i, now := range r {
		if now.Bytes < min(now.ReservedBytes, earlier[i].Bytes) ||
			now.Files < min(now.ReservedFiles, earlier[i].Files) {
			return true
		}
	}
	return false
}
