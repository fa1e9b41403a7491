//! Fills the gaps of a set of Syzygy files from other tables.
//!
//! A file does not hold the value of a position in which a capture is best, so its reader plays the captures, and needs
//! the files of the smaller endings too. Here the reader plays on a [`Patched`] position. Where a move leads to an
//! ending that has no file, that position says that the game is over, with the result that other tables give.

use std::{cell::RefCell, num::NonZeroU32, rc::Rc, sync::Arc};

use shakmaty::{
    Bitboard, Board, ByColor, ByRole, Castles, Chess, Color, KnownOutcome, Move, MoveList, Outcome, Position,
    RemainingChecks, Square,
};
use shakmaty_syzygy::{Syzygy, TableType};

use super::files::Files;

/// The positions without a file that one probe has come to.
#[derive(Default)]
pub struct Gaps {
    pub filled: Vec<(Chess, KnownOutcome)>,
    /// A probe that has left any of these is worth nothing, and is made again once they are filled.
    pub open: Vec<Chess>,
}

#[derive(Clone)]
pub struct Patched {
    position: Chess,
    outcome: Outcome,
    files: Arc<Files>,
    gaps: Rc<RefCell<Gaps>>,
}

impl Patched {
    pub fn new(position: &Chess, files: Arc<Files>, gaps: Rc<RefCell<Gaps>>) -> Patched {
        Patched { position: position.clone(), outcome: Outcome::Unknown, files, gaps }
    }
}

impl Syzygy for Patched {
    const TBW: TableType = Chess::TBW;
    const TBZ: TableType = Chess::TBZ;
    const ONE_KING: bool = true;
    const CONNECTED_KINGS: bool = false;
    const CAPTURES_COMPULSORY: bool = false;
    const MAX_PIECES: usize = Chess::MAX_PIECES;
}

/// Passes these methods on to the position itself.
macro_rules! as_in_chess {
    ($($name:ident($($argument:ident: $kind:ty)?) -> $result:ty;)*) => {
        $(fn $name(&self $(, $argument: $kind)?) -> $result {
            self.position.$name($($argument)?)
        })*
    };
}

impl Position for Patched {
    fn play_unchecked(&mut self, played: Move) {
        self.position.play_unchecked(played);
        if !(played.is_capture() || played.is_promotion()) || self.files.hold(&self.position) {
            return;
        }
        let mut gaps = self.gaps.borrow_mut();
        let filled = gaps.filled.iter().find(|(other, _)| *other == self.position).map(|&(_, outcome)| outcome);
        if filled.is_none() && !self.position.is_insufficient_material() {
            gaps.open.push(self.position.clone());
        }
        self.outcome = Outcome::Known(filled.unwrap_or(KnownOutcome::Draw));
    }

    fn legal_moves(&self) -> MoveList {
        if self.is_variant_end() { MoveList::new() } else { self.position.legal_moves() }
    }

    fn is_variant_end(&self) -> bool {
        self.outcome.is_known()
    }

    fn variant_outcome(&self) -> Outcome {
        self.outcome
    }

    as_in_chess! {
        board() -> &Board;
        promoted() -> Bitboard;
        pockets() -> Option<&ByColor<ByRole<u8>>>;
        turn() -> Color;
        castles() -> &Castles;
        maybe_ep_square() -> Option<Square>;
        remaining_checks() -> Option<&ByColor<RemainingChecks>>;
        halfmoves() -> u32;
        fullmoves() -> NonZeroU32;
        has_insufficient_material(color: Color) -> bool;
    }
}
