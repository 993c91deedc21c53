package brain

import (
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// skillVersion is the newest format of skill file that this build reads.
const skillVersion = 1

// Skill is how quick and how exact a bot is. It never grants knowledge.
// The zero Skill reacts at once, aims true and turns as fast as the game allows.
type Skill struct {
	Name       string  `yaml:"-"`
	Reaction   float64 `yaml:"reaction" help:"Seconds from first sight to first shot" min:"0" max:"60"`
	FirstAim   float64 `yaml:"first_aim" help:"Standard error of the aim at first sight, in degrees" min:"0" max:"180"`
	SettledAim float64 `yaml:"settled_aim" help:"Standard error of the aim after long tracking, in degrees" min:"0" max:"180"`
	Settling   float64 `yaml:"settling" help:"Seconds of tracking in which the gap between the two shrinks to 37%" min:"0" max:"60"`
	TurnSpeed  float64 `yaml:"turn_speed" help:"Degrees a second; 0 is the game's limit" min:"0" max:"100000"`
}

// LoadSkill returns easy, normal, hard or expert, or reads a skill file.
// What the file leaves out is as in normal.
func LoadSkill(nameOrPath string) (Skill, error) {
	root, source, err := yamlfile.Load(configs.Skills, nameOrPath, "")
	if err != nil {
		return Skill{}, err
	}
	if err := yamlfile.CheckVersion(root, skillVersion); err != nil {
		return Skill{}, err
	}
	normal, _, err := yamlfile.Load(configs.Skills, "normal", "")
	if err != nil {
		return Skill{}, err
	}
	skill := Skill{Name: source.Stem()}
	if err := yamlfile.Decode(yamlfile.Merge(normal, root).Without("version"), &skill); err != nil {
		return Skill{}, err
	}
	return skill, nil
}
