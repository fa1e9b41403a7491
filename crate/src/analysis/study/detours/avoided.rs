//! The positions of the main line that a second solution has to avoid.

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position, Role, Square};

use crate::analysis::symmetries;
use crate::chess::{Man, Placement, kings};
use crate::rows::{EMPTY, PROMOTIONS, Row, contains, either, only};
use crate::slices::SliceId;

/// Some positions, with their mirror images. Their clocks are left aside.
#[derive(Default)]
pub struct Avoided {
    /// The positions by their row, their side to move, and the square on which a pawn can be taken en passant.
    rows: FxHashMap<(Placement, Color, Option<Square>), Row>,
    slices: Vec<SliceId>,
}

impl Avoided {
    pub fn new(positions: &[Chess]) -> Avoided {
        let mut avoided = Avoided::default();
        for position in positions {
            let row = Placement::of(position);
            for symmetry in symmetries(&row) {
                let (image, passed) = (row.turned(symmetry), position.legal_ep_square().map(|ep| symmetry.square(ep)));
                let known = avoided.rows.entry((image, position.turn(), passed)).or_insert(EMPTY);
                *known = either(known, &only(kings(position).map(|king| symmetry.square(king))));
                avoided.slices.push(SliceId::of(&image));
            }
        }
        avoided.slices.sort_unstable();
        avoided.slices.dedup();
        avoided
    }

    pub fn contains(&self, position: &Chess) -> bool {
        let row = self.in_row(&Placement::of(position), position.turn(), position.legal_ep_square());
        row.is_some_and(|row| contains(row, kings(position)))
    }

    /// Those of one row in which a pawn can be taken en passant on `passed`, or those in which none can.
    pub fn in_row(&self, row: &Placement, turn: Color, passed: Option<Square>) -> Option<&Row> {
        self.rows.get(&(*row, turn, passed))
    }

    pub fn has_some_in(&self, slice: &SliceId) -> bool {
        self.slices.binary_search(slice).is_ok()
    }

    /// Whether play from a slice may reach one of them. If this is false, it is certain that no play does.
    pub fn may_follow(&self, slice: &SliceId) -> bool {
        self.slices.iter().any(|later| later == slice || may_lead_to(slice, later))
    }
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
