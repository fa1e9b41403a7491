//! The endings that one move can lead to.

use shakmaty::Color;

use super::location::Location;
use crate::chess::{Ending, Kind, Man, MoveKind, Placement};
use crate::rows::{PROMOTIONS, moves, pushes};

impl Ending {
    /// Every other ending that one move can lead to, with the kind of that move.
    pub(crate) fn successors(self) -> Vec<(MoveKind, Ending)> {
        let men = self.lineup();
        let mut reached: Vec<(MoveKind, Placement)> = Vec::new();
        for &man in men.men() {
            reached.push((MoveKind::Capture, men.without(man)));
            let taken_by_castler = giving_up_rights(men.without(man), !man.color());
            reached.extend(taken_by_castler.map(|after| (MoveKind::Capture, after)));
            if !man.kind().is_pawn() {
                continue;
            }
            let is_named = self.scope().fixes(man.kind());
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
        let pawns = self.lineup().filter(|man| man.kind().is_pawn() && self.scope().fixes(man.kind()));
        let pushes = Color::ALL.into_iter().flat_map(|turn| moves(&pawns, turn, &|kind| kind == MoveKind::Push));
        let pieces = self.lineup().filter(|man| !man.kind().is_fixed());
        let with_pieces = |pawns| pieces.men().iter().copied().fold(pawns, Placement::with);
        let offers = pushes.filter(|push| !push.en_passant_replies().is_empty());
        offers.map(|push| Location::of(with_pieces(push.to)).ending).collect()
    }
}

/// What is left when one castling rook of `color` moves, or the king does.
fn giving_up_rights(men: Placement, color: Color) -> impl Iterator<Item = Placement> {
    let rooks: Vec<Man> = men.men().iter().copied().filter(|man| man.kind() == Kind::castling_rook(color)).collect();
    rooks.into_iter().flat_map(move |rook| [men.without(rook).with(rook.having_moved()), men.without_rights(color)])
}
