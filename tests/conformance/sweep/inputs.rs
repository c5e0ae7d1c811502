//! The operands of the sweep: even threads go through all pairs of edge values, and odd ones get random values.

use warplab_arrays::ElementType;
use warplab_ptx::Type;

use crate::conformance::random::Random;

pub const THREADS: usize = 2 * 32 * 32;

/// The four operands of each thread.
pub fn operands(ty: Type) -> Vec<[u64; 4]> {
    if ty.is_pair() {
        let halves = operands(ty.element());
        let pair =
            |(low, high): (&[u64; 4], &[u64; 4])| std::array::from_fn(|i| high[i] << 16 | low[i]);
        return halves.iter().zip(halves.iter().rev()).map(pair).collect();
    }
    let (edges, mut random) = (edges(ty), Random(ty.bits().into()));
    let thread = |thread: usize| {
        let (i, j) = (thread / 2 % 32, thread / 64);
        if thread.is_multiple_of(2) {
            [edges[i], edges[j], random.pick(&edges), random.pick(&edges)]
        } else if ty.is_float() {
            related_floats(ty, &mut random)
        } else {
            [(); 4].map(|()| integer(ty, &mut random))
        }
    };
    (0..THREADS).map(thread).collect()
}

fn edges(ty: Type) -> [u64; 32] {
    let (top, mask) = (1 << (ty.bits() - 1), ty.mask());
    let edges: Vec<u64> = match ty {
        Type::Pred => [0, 1].repeat(16),
        Type::F16 | Type::BF16 => {
            let (one, least_normal) = (float(ty, 1.0), 1 << fraction_bits(ty));
            let both_signs =
                [0, 1, least_normal - 1, least_normal, one, ty.infinity() - 1, ty.infinity()];
            let both_signs =
                both_signs.into_iter().chain([0.5, 2.5, 32768.0].map(|x| float(ty, x)));
            let positive =
                [one - 1, one - 2, one + 1, least_normal + 1, ty.infinity() + 1, top - 1];
            let whole = [1.5, 3.0, 127.5, 128.0, 255.0, 256.0].map(|x| float(ty, x));
            both_signs.flat_map(|bits| [bits, bits | top]).chain(positive).chain(whole).collect()
        }
        Type::F32 | Type::F64 => {
            let (one, least_normal, infinity) =
                (float(ty, 1.0), 1 << fraction_bits(ty), float(ty, f64::INFINITY));
            let single_least = float(ty, f32::MIN_POSITIVE.into());
            let both_signs = [0, 1, least_normal - 1, least_normal, one, infinity - 1, infinity];
            let both_signs =
                both_signs.into_iter().chain([0.5, 2.5, 2147483648.0].map(|x| float(ty, x)));
            let positive = [one - 1, one + 1, infinity + 1, top - 1, single_least - 2];
            let whole = [1.5, 3.0, 255.5, 32767.5, 4294967296.0, 9223372036854775808.0, 1e30]
                .map(|x| float(ty, x));
            both_signs.flat_map(|bits| [bits, bits | top]).chain(positive).chain(whole).collect()
        }
        _ => {
            let small =
                [0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 0x8000];
            let large = [
                top - 1,
                top,
                top + 1,
                mask,
                mask - 1,
                mask - 31,
                mask / 3,
                mask >> (ty.bits() / 2),
            ];
            small
                .into_iter()
                .chain(large)
                .chain([0x80_0000, 0xFF_FFFF, 0x100_0001, 0x20_0000_8000_0001])
                .collect()
        }
    };
    std::array::from_fn(|i| edges[i] & mask)
}

/// Of any length, so that small amounts and large values both turn up.
fn integer(ty: Type, random: &mut Random) -> u64 {
    let shift = random.below(2) * random.below(ty.bits().into());
    let value = (random.bits() & ty.mask()) >> shift;
    if random.below(4) == 0 { !value & ty.mask() } else { value }
}

fn fraction_bits(ty: Type) -> u64 {
    ty.fraction_bits().into()
}

fn float(ty: Type, value: f64) -> u64 {
    element(ty).nearest(value)
}

fn element(ty: Type) -> ElementType {
    ty.name().parse().unwrap()
}

/// Close enough in size for sums to cancel and tie, or for products to underflow.
fn related_floats(ty: Type, random: &mut Random) -> [u64; 4] {
    let fraction = fraction_bits(ty);
    let bias = float(ty, 1.0) >> fraction;
    let centre = random.pick(&match ty {
        Type::F16 => [0, 0, 4, 7, 7, 11, 15],
        _ => [0, bias / 2 - 12, bias - 8, bias - 8, bias + 20, bias - 127, 2 * bias - 15],
    });
    let [a, b, c, d] = [(); 4].map(|()| {
        let zeros = random.below(2) * random.below(fraction);
        let digits = random.bits() >> (64 - fraction) >> zeros << zeros;
        random.below(2) << (ty.bits() - 1) | (centre + random.below(16)) << fraction | digits
    });
    let value = |bits: u64| element(ty).float(&bits.to_le_bytes()).unwrap();
    [a, b, if random.below(4) == 0 { float(ty, -value(a) * value(b)) } else { c }, d]
}
