//! Positions in which one side loses at once. With them a proof shows whether a study has a solution that keeps off
//! its main line.

use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, Chess, Color, Position, Role, Square};

use crate::chess::{Man, Placement, kings};
use crate::rows::{EMPTY, PROMOTIONS, Row, contains, either, only};
use crate::slices::SliceId;

/// Some positions, with their mirror images. Their clocks are left aside.
#[derive(Debug, PartialEq, Eq)]
pub struct Avoided {
    /// The side that has to avoid them.
    pub loser: Color,
    /// The positions by their row, their side to move, and the square on which a pawn can be taken en passant.
    rows: FxHashMap<(Placement, Color, Option<Square>), Row>,
    slices: Vec<SliceId>,
    /// Those with more men than a row holds.
    crowded: Vec<Chess>,
}

impl Avoided {
    pub fn new(loser: Color, positions: &[Chess]) -> Avoided {
        let (mut rows, mut slices) = (FxHashMap::default(), Vec::new());
        for position in positions.iter().filter(|position| Placement::can_hold(position)) {
            let row = Placement::of(position);
            for symmetry in row.symmetries() {
                let (image, passed) = (row.turned(symmetry), position.legal_ep_square().map(|ep| symmetry.square(ep)));
                let known = rows.entry((image, position.turn(), passed)).or_insert(EMPTY);
                *known = either(known, &only(kings(position).map(|king| symmetry.square(king))));
                slices.push(SliceId::of(&image));
            }
        }
        slices.sort_unstable();
        slices.dedup();
        let crowded = positions.iter().filter(|position| !Placement::can_hold(position)).cloned().collect();
        Avoided { loser, rows, slices, crowded }
    }

    pub fn contains(&self, position: &Chess) -> bool {
        if !Placement::can_hold(position) {
            return self.crowded.contains(position);
        }
        let row = self.in_row(&Placement::of(position), position.turn(), position.legal_ep_square());
        row.is_some_and(|row| contains(row, kings(position)))
    }

    /// Those of one row in which a pawn can be taken en passant on `passed`, or those in which none can.
    pub fn in_row(&self, row: &Placement, turn: Color, passed: Option<Square>) -> Option<&Row> {
        self.rows.get(&(row.released(), turn, passed))
    }

    /// Whether the slice of this row has any of them.
    pub fn are_near(&self, row: &Placement) -> bool {
        self.slices.binary_search(&SliceId::of(&row.released())).is_ok()
    }

    /// Whether play from a row may reach one of them. If this is false, it is certain that no play does.
    pub fn may_follow(&self, row: &Placement) -> bool {
        let slice = SliceId::of(&row.released());
        !is_dead(row) && self.slices.iter().any(|later| *later == slice || may_lead_to(&slice, later))
    }

    /// Whether it is certain that none of them is this position, or can follow it.
    pub fn are_out_of_reach(&self, position: &Chess) -> bool {
        Placement::can_hold(position) && !self.contains(position) && !self.may_follow(&Placement::of(position))
    }
}

/// Whether the game is over because nobody can mate: there is one knight, or there are only bishops of one colour.
pub fn is_dead(row: &Placement) -> bool {
    let has_only = |role: Role| !row.any(|man| man.kind().role() != role);
    let is_on_one_colour =
        || [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES].into_iter().any(|colour| row.occupied().is_subset(colour));
    (has_only(Role::Knight) && row.men().len() == 1) || (has_only(Role::Bishop) && is_on_one_colour())
}

/// Whether captures, pawn moves and lost castling rights may turn one slice into another.
fn may_lead_to(from: &SliceId, to: &SliceId) -> bool {
    let (before, after) = (from.men(), to.men());
    let men = |men: &Placement, color| men.men().iter().filter(|man| man.color() == color).count();
    let side_may = |color: Color| {
        let Some(captures) = men(before, !color).checked_sub(men(after, !color)) else { return false };
        let of_role = |men: &Placement, role: Role| men.filter(|man| man.kind().piece() == role.of(color));
        let count = |men: &Placement, role| of_role(men, role).men().len();
        let promotions: usize =
            PROMOTIONS.map(|role| count(after, role).saturating_sub(count(before, role))).iter().sum();
        let may_walk = |pawn: Man, goal: Man| {
            let files = pawn.square().file().distance(goal.square().file());
            let ranks = (goal.square().rank() - pawn.square().rank()) * color.fold_wb(1, -1);
            files as usize <= captures && files as i32 <= ranks
        };
        let (pawns, goals) = (of_role(before, Role::Pawn), of_role(after, Role::Pawn));
        goals.men().len() + promotions <= pawns.men().len()
            && goals.men().iter().all(|&goal| pawns.any(|pawn| may_walk(pawn, goal)))
    };
    to.height() < from.height()
        && after.castling_rights().is_subset(before.castling_rights())
        && Color::ALL.into_iter().all(side_may)
}
