//! The one rule for repetitions: a position that occurs for the third time is a draw.
//!
//! Tables and proofs know nothing of a game's past. But a winner who shortens the distance with every move meets no
//! position twice, so only those that have occurred twice already can spoil a win. They are *barred*. Once the distance
//! is shorter than that of any of them, they are out of reach. Until then a short search steers round them.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Move, Position};

use crate::chess::after;
use crate::probe::gather;
use crate::prove::Bounds;
use crate::{Result, Wdl};

/// How many positions may be looked up for the moves of one position. A win that is not cleared by then stays open.
const MOST_LOOKUPS: usize = 20_000;
/// No way round is looked for that is longer than the 50-move rule allows.
const DEEPEST: u32 = 100;

/// The positions that a game has had, the present one included.
pub struct History(Vec<Chess>);

impl History {
    /// `earlier` may be in any order. If it ends with the present position, that is not counted twice.
    pub fn new(earlier: &[Chess], present: &Chess) -> History {
        let earlier = earlier.strip_suffix(std::slice::from_ref(present)).unwrap_or(earlier);
        let men = |position: &Chess| (position.board().pawns(), position.board().occupied().count());
        let may_recur = earlier.iter().filter(|position| men(position) == men(present));
        History(may_recur.chain([present]).cloned().collect())
    }

    pub fn positions(&self) -> &[Chess] {
        &self.0
    }

    pub fn occurrences(&self, position: &Chess) -> usize {
        self.0.iter().filter(|other| *other == position).count()
    }

    pub fn is_barred(&self, position: &Chess) -> bool {
        self.occurrences(position) >= 2
    }

    pub fn barred(&self) -> impl Iterator<Item = &Chess> {
        self.0.iter().filter(|position| self.is_barred(position))
    }

    /// The results that are left to a move that leads to `next`, if it repeats a position or lets the reply do so.
    pub fn leaves(&self, next: &Chess) -> Bounds {
        if self.is_barred(next) {
            Bounds::exact(Wdl::Draw)
        } else if self.0.len() > 2 && next.legal_moves().into_iter().any(|reply| self.is_barred(&after(next, reply))) {
            Bounds { least: Wdl::Loss, most: Wdl::Draw }
        } else {
            Bounds::WIDEST
        }
    }
}

/// Whether one side can force mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Win {
    /// It takes at most so many plies to a capture, a pawn move or mate. A cursed win counts 100 more.
    In(u32),
    Never,
    Unknown,
}

/// What a table or a proof knows of one side's win in a position. If the clock is running, it must give the distance.
pub type Source<'a> = &'a mut dyn FnMut(&Chess, Color, bool) -> Result<Win>;

/// Finds out which wins are left when the barred positions are draws.
pub struct Steering<'a> {
    history: &'a History,
    source: Source<'a>,
    /// What has been found so far, by the position and the side that is to win.
    found: FxHashMap<(Chess, Color), Win>,
    lookups: usize,
}

impl<'a> Steering<'a> {
    pub fn new(history: &'a History, source: Source<'a>) -> Steering<'a> {
        Steering { history, source, found: FxHashMap::default(), lookups: 0 }
    }

    /// The win of `winner` in a position that a quiet move has led to.
    pub fn win(&mut self, position: &Chess, winner: Color) -> Result<Win> {
        let barred = gather(self.history.barred().map(|barred| (self.source)(barred, winner, true)))?;
        let plies = barred.into_iter().filter_map(|win| if let Win::In(plies) = win { Some(plies) } else { None });
        let unsteered = self.look_up(position, winner, true)?;
        self.search((position, unsteered), winner, plies.min().unwrap_or(u32::MAX), 0)
    }

    fn look_up(&mut self, position: &Chess, winner: Color, is_quiet: bool) -> Result<Win> {
        self.lookups += 1;
        if self.history.is_barred(position) { Ok(Win::Never) } else { (self.source)(position, winner, is_quiet) }
    }

    /// `nearest` is the shortest distance of a barred position.
    fn search(&mut self, (position, unsteered): (&Chess, Win), winner: Color, nearest: u32, depth: u32) -> Result<Win> {
        let key = (position.clone(), winner);
        match (unsteered, self.found.get(&key)) {
            (Win::In(plies), None) if plies >= nearest => {}
            (_, Some(&found)) => return Ok(found),
            _ => return Ok(unsteered),
        }
        if self.lookups > MOST_LOOKUPS || depth > DEEPEST {
            return Ok(Win::Unknown);
        }
        // To come back here would be going round in a circle, which proves nothing.
        self.found.insert(key.clone(), Win::Unknown);
        let look_up = |played: Move| {
            let next = after(position, played);
            Ok((self.look_up(&next, winner, !played.is_zeroing())?, played.is_zeroing(), next))
        };
        let moves = gather(position.legal_moves().into_iter().map(look_up))?;
        // The moves that may settle it come first: the winner's quickest, and the loser's that save the game.
        let is_winners_turn = position.turn() == winner;
        let moves = super::order::best_first(moves, |&(win, ..)| match win {
            Win::In(plies) => (is_winners_turn, u32::MAX - plies),
            other => (!is_winners_turn, u32::from(other == Win::Never)),
        });

        let mut best = if is_winners_turn { Win::Never } else { Win::In(0) };
        for (win, is_zeroing, next) in moves {
            let win = if is_zeroing { win } else { self.search((&next, win), winner, nearest, depth + 1)? };
            best = match (win, best) {
                (Win::In(plies), _) if is_winners_turn => Win::In(plies + 1),
                (Win::In(plies), Win::In(longest)) => Win::In(longest.max(plies + 1)),
                (Win::Never, _) if is_winners_turn => best,
                (Win::Never, _) => Win::Never,
                _ => Win::Unknown,
            };
            // The winner needs one way. For the loser, a move that is not proved to lose leaves the win unproved.
            if matches!(best, Win::In(_)) == is_winners_turn {
                break;
            }
        }
        self.found.insert(key, best);
        Ok(best)
    }
}
