//! The tables that an ending's exits lead into.

use shakmaty::{Color, Square};

use super::{Ending, Location, TableId};
use crate::board::{Kind, Man, Placement};
use crate::metric::{Metric, MoveKind};
use crate::rows::{PROMOTIONS, moves, pushes};

impl Ending {
    /// Every other ending that one move can lead to, with the kind of that move.
    fn successors(self) -> Vec<(MoveKind, Ending)> {
        let men = self.0;
        let mut reached: Vec<(MoveKind, Placement)> = Vec::new();
        for &man in men.men() {
            reached.push((MoveKind::Capture, men.without(man)));
            let taken_by_castler = giving_up_rights(men.without(man), !man.color());
            reached.extend(taken_by_castler.map(|after| (MoveKind::Capture, after)));
            if !man.kind().is_pawn() {
                continue;
            }
            let is_named = self.names_square_of(man.kind());
            if is_named && !man.is_about_to_promote() {
                let targets = pushes(man, men.fixed_men().occupied());
                reached.extend(targets.into_iter().map(|to| (MoveKind::Push, men.without(man).with(man.on(to)))));
                continue;
            }
            for role in PROMOTIONS {
                let promoted = men.without(man).with(Kind::of(role.of(man.color())).on(man.square()));
                let victims = men.men().iter().filter(|other| other.color() != man.color() && !other.kind().is_pawn());
                reached.push((MoveKind::Promotion, promoted));
                reached.extend(victims.map(|&victim| (MoveKind::Capture, promoted.without(victim))));
            }
        }
        for color in Color::ALL {
            reached.extend(giving_up_rights(men, color).map(|after| (MoveKind::GivesUpRight, after)));
        }
        reached.retain(|(_, after)| !after.men().is_empty());
        reached.into_iter().map(|(kind, after)| (kind, Location::of(after).ending)).collect()
    }

    /// The other endings in which a double step from this one may be taken en passant. It takes six men for a push
    /// to change the ending.
    pub(crate) fn after_en_passant_offers(self) -> Vec<Ending> {
        let pawns = self.0.filter(|man| man.kind().is_pawn() && self.names_square_of(man.kind()));
        let pushes = Color::ALL.into_iter().flat_map(|turn| moves(&pawns, turn, &|kind| kind == MoveKind::Push));
        let with_pieces =
            |pawns| self.free_men().into_iter().map(|kind| kind.on(Square::A1)).fold(pawns, Placement::with);
        let offers = pushes.filter(|push| !push.en_passant_replies().is_empty());
        offers.map(|push| Location::of(with_pieces(push.to)).ending).collect()
    }
}

/// What is left when one castling rook of `color` moves, or the king does.
fn giving_up_rights(men: Placement, color: Color) -> impl Iterator<Item = Placement> {
    let rooks: Vec<Man> = men.men().iter().copied().filter(|man| man.kind() == Kind::castling_rook(color)).collect();
    rooks.into_iter().flat_map(move |rook| [men.without(rook).with(rook.having_moved()), men.without_rights(color)])
}

impl TableId {
    /// Every table that must be on the shelf to build this one. Each has inputs of its own.
    /// WDL and DTZ of one ending come from one solve, so neither is an input of the other.
    pub fn inputs(self) -> Vec<TableId> {
        let solved = if self.metric == Metric::Wdl { Metric::Dtz } else { self.metric };
        let mut inputs = Vec::new();
        for (kind, ending) in self.ending.successors() {
            ending.table(solved.after(kind)).add_needs(&mut inputs);
        }
        inputs
    }

    /// Every table that must be on the shelf to read all of this one, which comes last.
    pub fn needs(self) -> Vec<TableId> {
        let mut needs = Vec::new();
        self.add_needs(&mut needs);
        needs
    }

    /// The side to move that a table leaves out is found by a search of one ply, but that search never meets
    /// a promotion or a castling right, since such rows are always stored. So only searched moves count.
    fn add_needs(self, needs: &mut Vec<TableId>) {
        if needs.contains(&self) || self.ending.men() == 2 {
            return;
        }
        if self.metric != Metric::Wdl {
            self.ending.table(Metric::Wdl).add_needs(needs);
        }
        for (kind, ending) in self.ending.successors() {
            if self.metric.is_searched(kind) {
                ending.table(self.metric.after(kind)).add_needs(needs);
            }
        }
        needs.push(self);
    }
}
