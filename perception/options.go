package perception

import "slices"

// Options are the numbers of a bot's senses. A field that is not above zero
// takes its value from [DefaultOptions], and so does an empty list of whiskers.
type Options struct {
	ConeDegrees     float64   `yaml:"cone_degrees" help:"Whole angle of the view cone; 0 is the game's" min:"0" max:"360"`
	VerticalDegrees float64   `yaml:"vertical_degrees" help:"Whole vertical angle of the view cone; 0 is the game's" min:"0" max:"180"`
	Range           float64   `yaml:"range" help:"Metres that the bot sees; 0 is the game's" min:"0" max:"100000"`
	Whiskers        []Whisker `yaml:"whiskers" help:"Probe points fixed to the body"`
	Touch           float64   `yaml:"touch" help:"Metres of gap across which another body is felt" min:"0.001" max:"2"`

	MemorySpan     float64 `yaml:"memory_span" help:"Seconds until a moving thing that is out of sight is forgotten" min:"0.01" max:"86400"`
	ProjectileSpan float64 `yaml:"projectile_span" help:"Seconds until a projectile that is out of sight is forgotten" min:"0.01" max:"60"`
	SightingGap    float64 `yaml:"sighting_gap" help:"Seconds that a thing may be out of sight within one sighting" min:"0.001" max:"60"`
	TeleportFactor float64 `yaml:"teleport_factor" help:"Times the game's speed above which a move is a teleport" min:"1" max:"1000"`
	CheckDistance  float64 `yaml:"check_distance" help:"Metres from which an enemy's last place, seen empty, counts as checked" min:"0.1" max:"1000"`
	MemoryLimit    int     `yaml:"memory_limit" help:"Most things remembered, landmarks apart" min:"1" max:"4096"`

	Hearing    float64 `yaml:"hearing" help:"Metres that the bot hears" min:"0.001" max:"100000"`
	SoundBlur  float64 `yaml:"sound_blur" help:"Side in metres of the square to which a sound is placed" min:"0.1" max:"1000"`
	HitDegrees float64 `yaml:"hit_degrees" help:"Width of the sector to which the direction of a hit is known" min:"1" max:"180"`
	ClueSpan   float64 `yaml:"clue_span" help:"Seconds until a hit or a sound is forgotten" min:"0.01" max:"3600"`

	BumpSpan float64 `yaml:"bump_span" help:"Seconds until a first bump is forgotten; each repeat doubles it, to at most 8 times" min:"0.1" max:"86400"`
	AreaSize float64 `yaml:"area_size" help:"Side in metres of the areas that exploring keeps track of" min:"0.1" max:"10000"`
}

// DefaultOptions returns the senses of the stock brains.
func DefaultOptions() Options {
	return Options{
		Whiskers: []Whisker{{Ahead: 1, Right: -0.4}, {Ahead: 1, Right: 0.4}},
		Touch:    0.3,

		MemorySpan: 10, ProjectileSpan: 0.5, SightingGap: 0.5,
		TeleportFactor: 4, CheckDistance: 3, MemoryLimit: 256,

		Hearing: 30, SoundBlur: 3, HitDegrees: 15, ClueSpan: 5,

		BumpSpan: 20, AreaSize: 4,
	}
}

func (o Options) withDefaults() Options {
	d := DefaultOptions()
	if len(o.Whiskers) > 0 {
		d.Whiskers = slices.Clone(o.Whiskers)
	}
	override(&d.ConeDegrees, o.ConeDegrees)
	override(&d.VerticalDegrees, o.VerticalDegrees)
	override(&d.Range, o.Range)
	override(&d.Touch, o.Touch)
	override(&d.MemorySpan, o.MemorySpan)
	override(&d.ProjectileSpan, o.ProjectileSpan)
	override(&d.SightingGap, o.SightingGap)
	override(&d.TeleportFactor, o.TeleportFactor)
	override(&d.CheckDistance, o.CheckDistance)
	override(&d.MemoryLimit, o.MemoryLimit)
	override(&d.Hearing, o.Hearing)
	override(&d.SoundBlur, o.SoundBlur)
	override(&d.HitDegrees, o.HitDegrees)
	override(&d.ClueSpan, o.ClueSpan)
	override(&d.BumpSpan, o.BumpSpan)
	override(&d.AreaSize, o.AreaSize)
	return d
}

func override[T int | float64](setting *T, value T) {
	if value > 0 {
		*setting = value
	}
}
