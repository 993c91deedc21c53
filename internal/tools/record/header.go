// Package record saves all that a mind was given and all that it answered, and
// runs a mind on it again. docs/recording.md describes the format.
package record

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/build"
)

// Header is all that a mind was made from.
type Header struct {
	Bot    string `json:"bot"`
	Seed   uint64 `json:"seed,string"`
	Skill  Skill  `json:"skill"`
	Pair   string `json:"pair"`
	Brain  string `json:"brain"`  // its name
	Source string `json:"source"` // the brain, as one YAML text

	// The recorder fills in these.
	Build   Build     `json:"build"`
	Started time.Time `json:"started"`
}

// Skill is a brain.Skill under the format's own names. The two convert, so
// that one cannot gain a field without the other.
type Skill struct {
	Name       string  `json:"name"`
	Reaction   float64 `json:"reaction"`
	FirstAim   float64 `json:"first_aim"`
	SettledAim float64 `json:"settled_aim"`
	Settling   float64 `json:"settling"`
	TurnSpeed  float64 `json:"turn_speed"`
}

// Build tells one program from another.
type Build struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	// Program is a checksum of the executable, which shows the changes that no
	// version does, such as a user's own parts. It is empty if that cannot be read.
	Program string `json:"program"`
}

// ThisBuild returns the running program's build.
var ThisBuild = sync.OnceValue(func() Build {
	return Build{Version: build.Version(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Program: programChecksum()}
})

// String returns all four parts.
func (b Build) String() string {
	return fmt.Sprintf("%s (%s, %s, program %s)", b.Version, b.Go, b.Platform, b.Program)
}

func programChecksum() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := crc32.New(castagnoli)
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
