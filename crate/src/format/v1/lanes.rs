//! Between bit planes, which the solver works on, and one number for each position, which the codecs do.

use wide::u16x8;

/// A number for each square of the black king, a rank to a register.
pub type Lanes = [u16x8; 8];

/// All ones in the lanes of `rank` that have their bit set in `word`.
#[inline(always)]
pub fn lane_mask(word: u64, rank: usize) -> u16x8 {
    static BY_BYTE: [u16x8; 256] = {
        let (mut masks, mut byte) = ([u16x8::ZERO; 256], 0);
        while byte < 256 {
            let (mut mask, mut lane) = ([0; 8], 0);
            while lane < 8 {
                mask[lane] = (byte >> lane & 1) as u16 * u16::MAX;
                lane += 1;
            }
            masks[byte] = u16x8::from_array(mask);
            byte += 1;
        }
        masks
    };
    BY_BYTE[usize::from((word >> (8 * rank)) as u8)]
}

/// The numbers of one rank whose bits are these planes, highest first.
#[inline(always)]
pub fn rank_from_planes(planes: impl IntoIterator<Item = u64>, rank: usize) -> u16x8 {
    planes.into_iter().fold(u16x8::ZERO, |numbers, plane| numbers + numbers - lane_mask(plane, rank))
}

/// The same for every rank.
#[inline(always)]
pub fn from_planes(planes: impl IntoIterator<Item = u64>) -> Lanes {
    let mut lanes = [u16x8::ZERO; 8];
    for plane in planes {
        for (rank, numbers) in lanes.iter_mut().enumerate() {
            *numbers = *numbers + *numbers - lane_mask(plane, rank);
        }
    }
    lanes
}

#[inline(always)]
pub fn plane(lanes: &Lanes, bit: u32) -> u64 {
    let bits = |numbers: &u16x8| u64::from((*numbers << (15 - bit)).to_bitmask());
    lanes.iter().rev().fold(0, |plane, numbers| plane << 8 | bits(numbers))
}

#[inline(always)]
pub fn numbers(lanes: &Lanes) -> &[u16; 64] {
    wide::bytemuck::cast_ref(lanes)
}
