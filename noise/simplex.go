package noise

import "math"

// Space is cut into triangles or tetrahedra, by skewing a square lattice. Each corner has a
// random slope, which fades to nothing before it reaches a cell that lacks that corner. The
// noise at a point is the sum over the corners of its cell.

// A corner's key is the seed plus one of these for each step along an axis. They are the
// fractions of the square roots of 5, 3 and 7, made odd.
const (
	strideX = 0x3c6ef372fe94f82b
	strideY = 0xbb67ae8584caa73b
	strideZ = 0xa54ff53a5f1d36f1
)

// reach is the square of the distance at which a corner's slope has faded.
const reach = 0.5

// farthest bounds the lattice, since CPUs differ on a float that does not fit an integer.
const farthest = 1 << 52

// scramble makes each bit depend on all of those of key.
func scramble(key uint64) uint64 {
	key = (key ^ key>>32) * strideY
	key = (key ^ key>>29) * strideZ
	return key ^ key>>32
}

// slope returns one component of a corner's slope, from -1 to 1, by 16 of its random bits.
func slope(random uint64) float64 { return float64(float64(int16(random)) * 0x1p-15) }

// fade returns the weight of a corner, at the square of a distance from it.
func fade(squared float64) float64 {
	w := max(reach-squared, 0)
	w *= w
	return float64(w * w)
}

func corner2(key uint64, x, y float64) float64 {
	random := scramble(key)
	height := float64(slope(random)*x) + float64(slope(random>>16)*y)
	return float64(height * fade(float64(x*x)+float64(y*y)))
}

func corner3(key uint64, x, y, z float64) float64 {
	random := scramble(key)
	height := float64(slope(random)*x) + float64(slope(random>>16)*y) + float64(slope(random>>32)*z)
	return float64(height * fade(float64(x*x)+float64(y*y)+float64(z*z)))
}

func simplex2(seed uint64, x, y float64) float64 {
	const (
		skew   = 0.36602540378443865 // (√3 - 1) / 2
		unskew = 0.21132486540518712 // (3 - √3) / 6
		// gain is just under 1 over the largest sum, which has every slope at its steepest.
		gain = 70
	)
	// Find the square of the lattice, and the offset from its first corner.
	shift := float64((x + y) * skew)
	i := math.Floor(x + shift)
	j := math.Floor(y + shift)
	if !(math.Abs(i)+math.Abs(j) < farthest) {
		return 0
	}
	shift = float64((i + j) * unskew)
	x += shift - i
	y += shift - j
	key := seed + uint64(int64(i))*strideX + uint64(int64(j))*strideY

	// Both of its triangles have its first and last corners.
	sum := corner2(key, x, y) + corner2(key+strideX+strideY, x+(2*unskew-1), y+(2*unskew-1))
	if x > y {
		sum += corner2(key+strideX, x+(unskew-1), y+unskew)
	} else {
		sum += corner2(key+strideY, x+unskew, y+(unskew-1))
	}
	return gain * sum
}

func simplex3(seed uint64, x, y, z float64) float64 {
	const (
		skew   = 1.0 / 3
		unskew = 1.0 / 6
		gain   = 62 // as in simplex2
	)
	// Find the cube of the lattice, and the offset from its first corner.
	shift := float64((x + y + z) * skew)
	i := math.Floor(x + shift)
	j := math.Floor(y + shift)
	k := math.Floor(z + shift)
	if !(math.Abs(i)+math.Abs(j)+math.Abs(k) < farthest) {
		return 0
	}
	shift = float64((i + j + k) * unskew)
	x += shift - i
	y += shift - j
	z += shift - k
	key := seed + uint64(int64(i))*strideX + uint64(int64(j))*strideY + uint64(int64(k))*strideZ

	// The other corners are a step along each axis in turn, the largest offset's first.
	// An axis that has had its step has the smallest offset.
	sum := corner3(key, x, y, z)
	for range 3 {
		switch {
		case x >= y && x >= z:
			x--
			key += strideX
		case y >= z:
			y--
			key += strideY
		default:
			z--
			key += strideZ
		}
		x += unskew
		y += unskew
		z += unskew
		sum += corner3(key, x, y, z)
	}
	return gain * sum
}
