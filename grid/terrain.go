package grid

// Terrain is what fills a cell. Its value is the cell's letter in a text map.
type Terrain byte

// The four kinds of cell.
const (
	Empty   Terrain = '.' // stops nothing
	Solid   Terrain = '#' // stops bodies, sight and shots
	Low     Terrain = '~' // water or a fence: stops bodies
	Foliage Terrain = ',' // stops sight, unless the line starts or ends in it
)

// Valid reports whether t is one of the four kinds of cell.
func (t Terrain) Valid() bool { return t == Empty || t == Solid || t == Low || t == Foliage }

// StopsBodies reports whether a body cannot enter t.
func (t Terrain) StopsBodies() bool { return t == Solid || t == Low }

// StopsSight reports whether a line of sight cannot pass through t.
func (t Terrain) StopsSight() bool { return t == Solid || t == Foliage }

// StopsShots reports whether a shot cannot pass through t.
func (t Terrain) StopsShots() bool { return t == Solid }

// String returns the letter.
func (t Terrain) String() string { return string(rune(t)) }
