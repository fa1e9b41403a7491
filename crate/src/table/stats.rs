//! How many positions have each distance, and which are the longest.

use std::{collections::BTreeMap, sync::Arc};

use shakmaty::{ByColor, Chess, Color, Square};

use super::word_list::{WordList, split_by_distance};
use crate::Result;
use crate::chess::{Ending, FIFTY_MOVES, Metric};
use crate::chess::{Placement, Symmetry};
use crate::rows::{Scores, except};

/// Positions by their distance in plies, counted as Syzygy's published statistics are: identical men
/// can be told apart, and mirror images count once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    pub win: BTreeMap<u16, u64>,
    pub loss: BTreeMap<u16, u64>,
    pub draw: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// By the side to move.
    pub sides: ByColor<Histogram>,
    /// The longest win and loss of each side to move, with signed plies, the longest first. In DTZ it has the
    /// longest that the 50-move rule allows too.
    pub longest: Vec<(Chess, i32)>,
}

/// One position, as a table's header names it.
#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub placement: Placement,
    pub kings: ByColor<Square>,
}

/// The positions with one result and distance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bucket {
    /// In eighths, since a position stands for up to eight mirror images.
    pub eighths: u64,
    pub example: Option<Example>,
}

/// The statistics of one side to move, as they are gathered.
#[derive(Clone, Default)]
pub(crate) struct Census {
    /// The wins and the losses, by distance.
    pub decisive: [Vec<Bucket>; 2],
    pub drawn_eighths: u64,
}

const LONG_DIAGONAL: u64 = 0x8040_2010_0804_0201;

impl Census {
    pub fn add_rows(&mut self, rows: impl Iterator<Item = Result<(Placement, Arc<Scores>)>>) -> Result<()> {
        let mut lists = [[WordList::NONE; 2]; u16::BITS as usize + 1];
        for row in rows {
            let (placement, scores) = row?;
            let (weight, [[all, _], halves @ ..]) = (Weight::of(placement), &mut lists);
            all.set(&except(scores.safe(), scores.decisive()));
            self.drawn_eighths += weight.of_all(all);
            for (buckets, positions) in self.decisive.iter_mut().zip([scores.won(), scores.lost()]) {
                all.set(&positions);
                split_by_distance(all, scores.plies_planes(), halves, 0, &mut |plies, positions| {
                    let bucket = bucket(buckets, plies);
                    bucket.eighths += weight.of_all(positions);
                    bucket.example.get_or_insert_with(|| Example { placement, kings: positions.first_kings() });
                });
            }
        }
        Ok(())
    }

    pub fn add(&mut self, other: &Census) {
        self.drawn_eighths += other.drawn_eighths;
        for (buckets, others) in self.decisive.iter_mut().zip(&other.decisive) {
            for (plies, other) in others.iter().enumerate() {
                let bucket = bucket(buckets, plies);
                *bucket = Bucket { eighths: bucket.eighths + other.eighths, example: bucket.example.or(other.example) };
            }
        }
    }

    /// Forgets all examples but those of the longest positions.
    pub fn keep_longest(&mut self, metric: Metric) {
        for buckets in &mut self.decisive {
            let last_up_to = |limit: usize| buckets.iter().take(limit).rposition(|bucket| bucket.eighths > 0);
            let clean = last_up_to(usize::from(FIFTY_MOVES) + 1).filter(|_| metric == Metric::Dtz);
            let kept = [last_up_to(usize::MAX), clean];
            let others = buckets.iter_mut().enumerate().filter(|(plies, _)| !kept.contains(&Some(*plies)));
            others.for_each(|(_, bucket)| bucket.example = None);
        }
    }
}

impl Stats {
    pub(crate) fn new(census: &ByColor<Census>) -> Stats {
        let mut stats = Stats::default();
        for turn in Color::ALL {
            let Histogram { win, loss, draw } = &mut stats.sides[turn];
            *draw = census[turn].drawn_eighths / 8;
            for ((counts, sign), buckets) in [(win, 1), (loss, -1)].into_iter().zip(&census[turn].decisive) {
                for (plies, bucket) in buckets.iter().enumerate().filter(|(_, bucket)| bucket.eighths > 0) {
                    counts.insert(plies as u16, bucket.eighths / 8);
                    if let Some(position) =
                        bucket.example.and_then(|example| example.placement.position(example.kings, turn))
                    {
                        let place = stats.longest.partition_point(|longer| longer.1.abs() >= plies as i32);
                        stats.longest.insert(place, (position, sign * plies as i32));
                    }
                }
            }
        }
        stats
    }
}

fn bucket(buckets: &mut Vec<Bucket>, plies: usize) -> &mut Bucket {
    buckets.resize(buckets.len().max(plies + 1), Bucket::default());
    &mut buckets[plies]
}

/// What each position of a row counts for.
struct Weight {
    eighths: u64,
    /// With every man on the long diagonal a position has only four images, so each counts double.
    on_diagonal: bool,
}

impl Weight {
    fn of(placement: Placement) -> Weight {
        let men = placement.men();
        let alike_so_far = |index: usize| men[..=index].iter().filter(|man| man.kind() == men[index].kind()).count();
        let orders: usize = (0..men.len()).map(alike_so_far).product();
        let is_pawnless = placement.fixed_men() == Placement::EMPTY;
        let images = if is_pawnless {
            8 / Symmetry::of_the_square().filter(|&symmetry| placement.turned(symmetry) == placement).count()
        } else {
            // Where the pawns' files mirror each other, the table holds both images.
            let files = placement.files();
            if men.len() < Ending::MOST_MEN
                && files.turned(Symmetry::MIRROR_FILES) == files
                && !men[0].kind().may_castle()
            {
                4
            } else {
                8
            }
        };
        Weight {
            eighths: (orders * images) as u64,
            on_diagonal: is_pawnless && placement.occupied().0 & !LONG_DIAGONAL == 0,
        }
    }

    fn of_all(&self, positions: &WordList) -> u64 {
        let mut count: u32 = positions.iter().map(|(_, word)| word.count_ones()).sum();
        if self.on_diagonal {
            let on_diagonal = positions.iter().filter(|(white_king, _)| white_king % 9 == 0);
            count += on_diagonal.map(|(_, word)| (word & LONG_DIAGONAL).count_ones()).sum::<u32>();
        }
        self.eighths * u64::from(count)
    }
}
