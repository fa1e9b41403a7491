//! What the caller assumes about the play.
//!
//! Every assumption is a handicap for one side, which loses at once if it breaks it. A side that reaches a result
//! despite its own handicaps reaches it in real chess too. A result that needs the opponent's handicaps is only
//! assumed.

use std::sync::Arc;

use shakmaty::{Bitboard, ByColor, Chess, Color, Move, Position, Role, Square};

use super::avoided::Avoided;
use crate::chess::{Man, Placement};
use crate::rows::{BEST, Grade, Row, Words, WordsOfRow, keep_words};
use crate::{Error, ErrorCode, Result};

/// Men are named by the squares that they stand on in the position that is solved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumptions {
    /// Each of these men, which may be a king, stays on the given squares or on its own.
    pub confine: Vec<(Square, Bitboard)>,
    /// These men do not move.
    pub still: Vec<Square>,
    /// Losing one of these men loses the game.
    pub keep: Vec<Square>,
    /// These sides lose if the other side promotes.
    pub prevent_promotion: ByColor<bool>,
}

/// The assumptions in the form in which they are applied to rows. They name no man by its square, so they stay the
/// same along a line of play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handicaps {
    /// By the label of a man, less one.
    men: Vec<Handicap>,
    kings: ByColor<Bitboard>,
    pub avoided: Option<Arc<Avoided>>,
}

/// What is assumed of one man.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handicap {
    owner: Color,
    range: Bitboard,
    must_be_kept: bool,
    /// It is a pawn, and its promotion is a loss for the other side.
    must_be_stopped: bool,
}

/// The label of the man on each square of one position.
#[derive(Clone, Copy)]
pub struct Labels {
    squares: [u8; 64],
    /// Whether any man was given a label, even one that has been taken since.
    pub has_handicaps: bool,
}

impl Labels {
    pub const NONE: Labels = Labels { squares: [0; 64], has_handicaps: false };

    pub fn after(mut self, played: Move) -> Labels {
        let (from, to) = match (played, played.castling_side()) {
            (Move::Castle { rook, .. }, Some(side)) => (rook, Square::from_coords(side.rook_to_file(), rook.rank())),
            _ => (played.from().expect("no man is dropped"), played.to()),
        };
        self.squares[usize::from(to)] = self.squares[usize::from(from)];
        self
    }

    pub fn placement(&self, position: &Chess) -> Placement {
        Placement::of(position)
            .map(|man| man.kind().labelled(self.squares[usize::from(man.square())].into()).on(man.square()))
    }
}

impl Handicaps {
    pub fn none() -> Handicaps {
        Handicaps { men: Vec::new(), kings: ByColor::new_with(|_| Bitboard::FULL), avoided: None }
    }

    pub fn new(assumed: &Assumptions, position: &Chess) -> Result<(Handicaps, Labels)> {
        let still = assumed.still.iter().map(|&square| (square, Bitboard::EMPTY));
        let ranges: Vec<_> = assumed.confine.iter().copied().chain(still).collect();
        let named = ranges.iter().map(|range| range.0).chain(assumed.keep.iter().copied());
        let board = position.board();
        let stopped = board
            .pawns()
            .into_iter()
            .filter(|&square| assumed.prevent_promotion[Color::from_white(board.black().contains(square))]);

        let (mut handicaps, mut labels, mut done) = (Handicaps::none(), Labels::NONE, Bitboard::EMPTY);
        for square in named.chain(stopped).filter(|&square| done.insert(square)) {
            let piece = board.piece_at(square).ok_or_else(|| {
                Error::new(
                    ErrorCode::Unsupported,
                    format!("An assumption names the man on {square}, but none stands there."),
                )
            })?;
            let own_ranges = ranges.iter().filter(|range| range.0 == square);
            let range = own_ranges.fold(Bitboard::FULL, |all, range| all & range.1) | square;
            if piece.role == Role::King {
                handicaps.kings[piece.color] = range;
                continue;
            }
            let must_be_stopped = piece.role == Role::Pawn && assumed.prevent_promotion[!piece.color];
            let handicap =
                Handicap { owner: piece.color, range, must_be_kept: assumed.keep.contains(&square), must_be_stopped };
            // Men of which the same is assumed can share a label, unless each of them must be seen to be there.
            let shared = handicaps.men.iter().position(|other| *other == handicap && !handicap.must_be_kept);
            let index = shared.unwrap_or_else(|| {
                handicaps.men.push(handicap);
                handicaps.men.len() - 1
            });
            labels.squares[usize::from(square)] = index as u8 + 1;
            labels.has_handicaps = true;
        }
        Ok((handicaps, labels))
    }

    /// Whether this side has any handicap.
    pub fn hinder(&self, color: Color) -> bool {
        let hinders = |man: &Handicap| match man.owner == color {
            true => man.must_be_kept || man.range != Bitboard::FULL,
            false => man.must_be_stopped,
        };
        self.kings[color] != Bitboard::FULL || self.men.iter().any(hinders)
    }

    /// Whether any of them can still matter in this row or after it. If not, it is ordinary chess.
    pub fn apply_to(&self, row: &Placement) -> bool {
        self.confine_a_king() || (!self.men.is_empty() && row.any(|man| man.kind().label() != 0))
    }

    fn confine_a_king(&self) -> bool {
        self.kings.white & self.kings.black != Bitboard::FULL
    }

    /// Whether they decide some positions of a row and not the others.
    pub fn decide_single_positions(&self) -> bool {
        self.confine_a_king() || self.avoided.is_some()
    }

    /// The avoided positions of a row, and the grade of the side to move in them.
    pub fn avoided_in(&self, row: &Placement, turn: Color, passed: Option<Square>) -> Option<(&Row, Grade)> {
        let avoided = self.avoided.as_ref()?;
        Some((avoided.in_row(row, turn, passed)?, if turn == avoided.loser { 0 } else { BEST }))
    }

    /// Whether an avoided position may follow this row. Then no table and no shortcut speaks for it.
    pub fn avoid_what_may_follow(&self, row: &Placement) -> bool {
        self.avoided.as_ref().is_some_and(|avoided| avoided.may_follow(row))
    }

    /// The squares that this man may stand on.
    pub fn range(&self, man: Man) -> Bitboard {
        self.of(man).map_or(Bitboard::FULL, |handicap| handicap.range)
    }

    /// The side that has lost by a handicap, with the men placed like this. If one move broke a handicap of each side,
    /// it is the side that made it.
    pub fn loser(&self, row: &Placement, turn: Color) -> Option<Color> {
        let has_lost = |color: Color| {
            let is_gone = |index: usize| !row.any(|man| man.kind().label() == index + 1);
            let breaks = |man: Man| match man.color() == color {
                true => !self.range(man).contains(man.square()),
                false => self.of(man).is_some_and(|handicap| handicap.must_be_stopped) && !man.kind().is_pawn(),
            };
            let mut men = self.men.iter().enumerate();
            row.any(breaks) || men.any(|(index, man)| man.owner == color && man.must_be_kept && is_gone(index))
        };
        if self.men.is_empty() { None } else { [!turn, turn].into_iter().find(|&color| has_lost(color)) }
    }

    /// The positions in which the king of `color` has left its range, if it has one.
    pub fn king_out_of_range(&self, color: Color) -> Option<Row> {
        let outside = !self.kings[color];
        outside.any().then(|| {
            let mut row = [outside.0; 64];
            if color.is_white() {
                (0..8).for_each(|rank| row.set_rank(rank, keep_words(outside.0, rank) & Words::MAX));
            }
            row
        })
    }

    fn of(&self, man: Man) -> Option<&Handicap> {
        self.men.get(man.kind().label().checked_sub(1)?)
    }
}
