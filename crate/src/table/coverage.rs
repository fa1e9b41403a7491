//! Which endings have tables, and which positions each of them holds.

use shakmaty::{ByColor, Chess, Color, Position, Role, Square};

use super::location::Location;
use crate::chess::{Ending, Kind, Placement};
use crate::slices::chains;
use crate::{Error, ErrorCode, Result};

/// The order in which names list men.
pub(super) const BY_STRENGTH: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

impl Ending {
    /// The ending of a position. Two bare kings are an ending too, one that needs no table.
    pub fn of(position: &Chess) -> Result<Ending> {
        match position.board().occupied().count() {
            men if men > Ending::MOST_MEN + 2 => Err(too_many_men(men)),
            _ => Ending::covering(Placement::of(position)),
        }
    }

    /// The endings of exactly this many men, from three to five, each after those it depends on.
    pub fn all(men: usize) -> Vec<Ending> {
        if !(3..=5).contains(&men) {
            return Vec::new();
        }
        let kinds = Color::ALL.into_iter().flat_map(|color| BY_STRENGTH.map(|role| Kind::of(role.of(color))));
        let mut all = vec![Placement::EMPTY];
        for _ in 2..men {
            all = all.iter().flat_map(|men| kinds.clone().map(|kind| men.with(kind.on(Square::A1)))).collect();
        }
        let mut endings: Vec<_> = all.into_iter().map(|men| Location::of(men).ending).collect();
        endings.sort_unstable_by_key(|ending| (ending.pawns(), *ending));
        endings.dedup();
        endings
    }

    /// Every row that the table holds: each legal position is in one of them, or has a mirror image that is.
    pub fn placements(self) -> Vec<Placement> {
        chains(self).into_iter().flatten().flat_map(|slice| slice.shape().rows()).collect()
    }

    /// A random legal position of this ending, with White as the side named first.
    pub fn random_position(self, rng: &mut fastrand::Rng) -> Chess {
        loop {
            let mut square = || Square::new(rng.u32(..64));
            let lineup = self.lineup();
            let men =
                lineup.men().iter().map(|&man| if self.scope().fixes(man.kind()) { man } else { man.on(square()) });
            let placement = men.fold(Placement::EMPTY, Placement::with);
            let kings = ByColor::new_with(|color| match placement.may_castle(color) {
                true => crate::rows::king_home(color),
                false => square(),
            });
            if let Some(position) = placement.position(kings, Color::from_white(rng.bool())) {
                return position;
            }
        }
    }

    /// The ending of up to six men, or the reason why no table holds them.
    pub(super) fn covering(placement: Placement) -> Result<Ending> {
        let pawns = |color| placement.men().iter().filter(move |man| man.kind() == Kind::of(Role::Pawn.of(color)));
        let facing = pawns(Color::White).any(|white| {
            pawns(Color::Black)
                .any(|black| white.square().file() == black.square().file() && white.square() < black.square())
        });
        if placement.men().len() == Ending::MOST_MEN && (!facing || placement.any(|man| man.kind().may_castle())) {
            return Err(too_many_men(6));
        }
        Ok(Location::of(placement).ending)
    }
}

pub(super) fn too_many_men(men: usize) -> Error {
    let covered = "The tables cover up to five men, kings included, and six where a white and a black pawn face each \
                   other on a file and nobody may castle.";
    Error::new(ErrorCode::TooManyMen, format!("There are {men} men on the board. {covered}"))
}
