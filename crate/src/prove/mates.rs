//! The bounds on the distance to mate that a prover has, and the work on them.

use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Chess, Color, Position};

use super::game::Game;
use super::goal::Goal;
use super::horizon::{Horizon, TWO_PIECES};
use super::mate_plan::{Planned, Reach};
use super::mate_slices::{MateReader, MateSlice, MateSlices, NO_MATE};
use super::round::work_of;
use super::tables::Tables;
use super::visit::Check;
use crate::chess::{FIFTY_MOVES, after};
use crate::search::Key;
use crate::{Result, Wdl, parallel};

/// The memory that solving takes for each row.
const BYTES_A_ROW: usize = 12 * 1024;

/// So many positions take about a fifth of a second to play through.
const MOST_SEEN: usize = 3000;

/// The positions whose mate has been found to come in time, each with its clock, and how many have been looked at.
#[derive(Default)]
pub struct Seen(FxHashMap<Key, u32>, usize);

#[derive(Default)]
pub struct Mates {
    /// By the attacker.
    exact: ByColor<MateSlices>,
    bounds: Vec<Bound>,
    bytes: usize,
}

struct Bound {
    rules: Game,
    reach: Reach,
    slices: MateSlices,
}

/// The slices that are left to solve for one bound, the next one last.
pub struct Chain {
    pub bound: usize,
    pub slices: Vec<Planned>,
}

impl Chain {
    /// About how much memory the next step takes.
    pub fn bytes(&self) -> usize {
        self.slices[self.next()..].iter().map(|planned| planned.rows * BYTES_A_ROW).sum()
    }

    /// Where the slices of the next step begin. They have one height, and so do not depend on each other.
    fn next(&self) -> usize {
        let (height, mut work) = (self.slices.last().map(|planned| planned.slice.height()), 0);
        let fits = |planned: &&Planned| {
            let is_first = work == 0;
            work += work_of(planned.rows);
            Some(planned.slice.height()) == height
                && (is_first || work <= work_of(TWO_PIECES) * parallel::threads().min(4))
        };
        self.slices.len() - self.slices.iter().rev().take_while(fits).count()
    }
}

impl Mates {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The number of a bound, which is added if it is new.
    pub fn bound(&mut self, attacker: Color, reach: Reach, horizon: &Horizon) -> usize {
        let is_it =
            |bound: &Bound| (bound.rules.goal.prover, bound.reach, &bound.rules.horizon) == (attacker, reach, horizon);
        self.bounds.iter().position(is_it).unwrap_or_else(|| {
            let rules = Game::new(Goal { prover: attacker, least: Wdl::Win }, horizon.clone(), false);
            self.bounds.push(Bound { rules, reach, slices: MateSlices::default() });
            self.bounds.len() - 1
        })
    }

    pub fn reader<'a>(&'a self, bound: usize, tables: &'a Tables) -> MateReader<'a> {
        let Bound { rules, reach, slices } = &self.bounds[bound];
        MateReader { rules, tables, is_upper: *reach != Reach::Whole, slices: [&self.exact[rules.goal.prover], slices] }
    }

    /// The most plies that it takes the attacker to mate, if he is known to.
    pub fn most(&self, position: &Chess, attacker: Color, tables: &Tables) -> Result<Option<u16>> {
        // The exact slices may have been solved for a lower bound.
        let none = MateSlices::default();
        let as_upper = |reader| match reader {
            MateReader { is_upper: true, .. } => reader,
            _ => MateReader { is_upper: true, slices: [reader.slices[0], &none], ..reader },
        };
        let mut most = NO_MATE;
        for reader in self.readers(attacker, tables).map(as_upper) {
            most = most.min(reader.plies(position)?);
        }
        Ok(Some(most).filter(|&most| most != NO_MATE))
    }

    /// Whether a natural bound has a mate for the position.
    pub fn has_natural(&self, position: &Chess, attacker: Color, tables: &Tables) -> Result<bool> {
        let mut natural = (0..self.bounds.len())
            .filter(|&bound| self.bounds[bound].reach == Reach::Natural)
            .map(|bound| self.reader(bound, tables));
        natural.try_fold(false, |has, reader| {
            Ok(has || (reader.attacker() == attacker && reader.plies(position)? != NO_MATE))
        })
    }

    /// The fewest plies that it can take him.
    pub fn least(&self, position: &Chess, attacker: Color, tables: &Tables) -> Result<u16> {
        let none = MateSlices::default();
        let as_lower = |reader| match reader {
            MateReader { is_upper: false, .. } => reader,
            _ => MateReader { is_upper: false, slices: [reader.slices[0], &none], ..reader },
        };
        self.readers(attacker, tables).map(as_lower).try_fold(0, |least, reader| Ok(least.max(reader.plies(position)?)))
    }

    /// Whether the attacker keeps within the 50-move rule if he always takes the quickest mate that is known, with so
    /// many plies on the `clock`. That is played out against every defence, until the mate is nearer than the rule. It
    /// says no once it has `seen` too many positions.
    pub fn is_in_time(
        &self,
        (position, clock): (&Chess, u32),
        attacker: Color,
        tables: &Tables,
        seen: &mut Seen,
    ) -> Result<bool> {
        let Some(plies) = self.most(position, attacker, tables)? else { return Ok(false) };
        let key = Key::of(position);
        if clock + u32::from(plies) <= FIFTY_MOVES.into() || seen.0.get(&key).is_some_and(|&safe| clock <= safe) {
            return Ok(true);
        }
        seen.1 += 1;
        if clock >= FIFTY_MOVES.into() || seen.1 > MOST_SEEN {
            return Ok(false);
        }
        let (mut moves, is_attackers_turn) = (position.legal_moves(), position.turn() == attacker);
        moves.sort_by_key(|played| !played.is_zeroing());
        for played in moves {
            let next = after(position, played);
            if !is_attackers_turn || self.most(&next, attacker, tables)?.is_some_and(|rest| rest < plies) {
                let is_in_time =
                    self.is_in_time((&next, if played.is_zeroing() { 0 } else { clock + 1 }), attacker, tables, seen)?;
                if is_in_time {
                    seen.0.extend(is_attackers_turn.then_some((key, clock)));
                }
                if is_attackers_turn || !is_in_time {
                    return Ok(is_in_time);
                }
            }
        }
        seen.0.extend((!is_attackers_turn).then_some((key, clock)));
        Ok(!is_attackers_turn)
    }

    fn readers<'a>(&'a self, attacker: Color, tables: &'a Tables) -> impl Iterator<Item = MateReader<'a>> {
        (0..self.bounds.len())
            .map(|bound| self.reader(bound, tables))
            .filter(move |reader| reader.attacker() == attacker)
    }

    /// Solves the next few slices of a chain.
    pub fn step(&mut self, chain: &mut Chain, tables: &Tables, check: Check) -> Result<()> {
        let (reader, next) = (self.reader(chain.bound, tables), chain.slices.split_off(chain.next()));
        let solved = parallel::map(next, |Planned { slice, entrances, .. }| {
            reader.solve(&slice, entrances.unwrap_or_default(), check).map(|solved| (slice, solved))
        });
        for solved in solved {
            let ((slice, solved), bound) = (solved?, &mut self.bounds[chain.bound]);
            let slices = if solved.is_exact { &mut self.exact[bound.rules.goal.prover] } else { &mut bound.slices };
            self.bytes += solved.bytes();
            self.bytes -= slices.insert(slice, solved).as_ref().map_or(0, MateSlice::bytes);
        }
        Ok(())
    }

    /// Drops the slices of the bounds that fail this test, but not the exact ones.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        for (_, bound) in self.bounds.iter_mut().enumerate().filter(|(number, _)| !is_kept(*number)) {
            self.bytes -= std::mem::take(&mut bound.slices).values().map(MateSlice::bytes).sum::<usize>();
        }
    }

    pub fn clear(&mut self) {
        self.retain(|_| false);
        (self.exact, self.bytes) = Default::default();
    }
}
