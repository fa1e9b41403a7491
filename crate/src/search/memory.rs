//! What the search remembers of the positions that it has seen. A new entry takes the place of an old one.

use shakmaty::Move;

use super::{LONGEST_MATE, MATE, Score, Window};

#[derive(Clone, Copy, Default)]
pub struct Visit {
    check: u32,
    least: i16,
    most: i16,
    depth: i8,
    pub best: Option<Move>,
}

pub struct Memory(Vec<Visit>);

impl Memory {
    /// `places` must be a power of two.
    pub fn new(places: usize) -> Memory {
        Memory(vec![Visit::default(); places])
    }

    pub fn get(&self, digest: u64) -> Option<Visit> {
        let first = self.place(digest);
        [self.0[first], self.0[first ^ 1]].into_iter().find(|visit| visit.check == check_of(digest))
    }

    /// Notes a `score` that was found within a `window`, so many plies from the root.
    pub fn put(&mut self, digest: u64, (score, window): (Score, Window), (depth, ply): (i32, i32), best: Option<Move>) {
        let (first, check, from_here) = (self.place(digest), check_of(digest), mate_moved(score, -ply));
        // Of two places, the one with the deeper visit is kept.
        let is_first = match [self.0[first], self.0[first ^ 1]] {
            [own, _] if own.check == check => true,
            [own, other] => other.check != check && own.depth <= other.depth,
        };
        let visit = &mut self.0[first ^ usize::from(!is_first)];
        let best = best.or(visit.best.filter(|_| visit.check == check));
        let least = if score > window.0 { from_here } else { -MATE };
        let most = if score < window.1 { from_here } else { MATE };
        *visit = Visit { check, least: least as i16, most: most as i16, depth: depth as i8, best };
    }

    fn place(&self, digest: u64) -> usize {
        digest as usize & (self.0.len() - 1)
    }
}

impl Visit {
    /// The score, if what was found settles it for this window and depth. A mate stands at any depth.
    pub fn score(&self, (alpha, beta): Window, (depth, ply): (i32, i32)) -> Option<Score> {
        let [least, most] = [self.least, self.most].map(|bound| mate_moved(bound.into(), ply));
        let is_deep_enough = i32::from(self.depth) >= depth;
        if least >= beta && Score::from(self.least) > -MATE {
            (is_deep_enough || least > LONGEST_MATE).then_some(least)
        } else if most <= alpha && Score::from(self.most) < MATE {
            (is_deep_enough || most < -LONGEST_MATE).then_some(most)
        } else {
            (is_deep_enough && least == most).then_some(least)
        }
    }
}

fn check_of(digest: u64) -> u32 {
    (digest >> 32) as u32 | 1
}

/// The same score as it is seen from so many plies earlier.
fn mate_moved(score: Score, plies: i32) -> Score {
    if score.abs() > LONGEST_MATE { score - plies * score.signum() } else { score }
}
