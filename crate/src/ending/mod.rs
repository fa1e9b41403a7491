//! Which positions make up one table, and which tables lean on which.

mod dependencies;
mod estimate;
mod layout;
mod name;
mod table_id;

pub use estimate::Estimate;
use shakmaty::{ByColor, Chess, Color, Piece, Position, Role, Square};
pub use table_id::TableId;

use crate::board::{Kind, Placement, Symmetry};
use crate::{Error, ErrorCode, Metric, Result};

/// The order in which names list men.
const BY_STRENGTH: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// What one table covers. White is the stronger side; positions where Black is are looked up with the colours
/// swapped.
///
/// | Name | Covers |
/// |---|---|
/// | `KRPvKR` | every position with these men and no castling rights |
/// | `KRPvKR-Q` | those where White may still castle long; the letters are FEN's |
/// | `KRPvKRP-a2a3` | six men with facing pawns, White's on a2 and Black's on a3 |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ending(
    /// Men whose squares the name does not give stand on a1.
    Placement,
);

/// Where the tables keep a row.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub ending: Ending,
    pub placement: Placement,
    /// Takes the row asked for to the row kept.
    pub symmetry: Symmetry,
}

impl Location {
    pub fn of(placement: Placement) -> Location {
        let seen_as = |sides: Symmetry| {
            let symmetry = sides.then(placement.turned(sides).fold());
            let placement = placement.turned(symmetry);
            Location { ending: Ending::holding(placement), placement, symmetry }
        };
        let strength = ByColor::new_with(|color| strength(&placement, color));
        match strength.white.cmp(&strength.black) {
            std::cmp::Ordering::Greater => seen_as(Symmetry::IDENTITY),
            std::cmp::Ordering::Less => seen_as(Symmetry::SWAP_SIDES),
            std::cmp::Ordering::Equal => {
                let (as_is, swapped) = (seen_as(Symmetry::IDENTITY), seen_as(Symmetry::SWAP_SIDES));
                if swapped.ending < as_is.ending { swapped } else { as_is }
            }
        }
    }

    /// The squares of the kings in the row kept.
    pub fn kings(&self, kings: ByColor<Square>) -> ByColor<Square> {
        ByColor::new_with(|color| self.symmetry.square(kings[self.symmetry.color(color)]))
    }
}

/// More men outweigh stronger ones.
fn strength(placement: &Placement, color: Color) -> u32 {
    let men = placement.men().iter().filter(|man| man.color() == color);
    men.map(|man| (1 << 20) + (1 << (3 * (man.kind().role() as u32)))).sum()
}

impl Ending {
    /// The ending of a position. Two bare kings are an ending too, one that needs no table.
    pub fn of(position: &Chess) -> Result<Ending> {
        match position.board().occupied().count() {
            men if men > Placement::MOST_MEN + 2 => Err(too_many_men(men)),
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

    /// How many men there are, kings included.
    pub fn men(self) -> usize {
        self.0.men().len() + 2
    }

    pub fn has_pawns(self) -> bool {
        self.pawns() > 0
    }

    /// Every man but the kings, pawns first. White is the side named first.
    pub fn pieces(self) -> Vec<Piece> {
        let (pawns, pieces) = (self.0.filter(|man| man.kind().is_pawn()), self.0.filter(|man| !man.kind().is_pawn()));
        pawns.men().iter().chain(pieces.men()).map(|man| man.kind().piece()).collect()
    }

    pub fn table(self, metric: Metric) -> TableId {
        TableId { ending: self, metric }
    }

    /// A random legal position of this ending, with White as the side named first.
    pub fn random_position(self, rng: &mut fastrand::Rng) -> Chess {
        loop {
            let mut square = || Square::new(rng.u32(..64));
            let men =
                self.0.men().iter().map(|&man| if self.names_square_of(man.kind()) { man } else { man.on(square()) });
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

    /// Whether it is one of the 145 endings whose name gives only the men.
    pub(crate) fn is_plain(self) -> bool {
        !self.0.any(|man| self.names_square_of(man.kind()))
    }

    pub(crate) fn pawns(self) -> usize {
        self.0.men().iter().filter(|man| man.kind().is_pawn()).count()
    }

    /// The men in the order of the table. Only the squares that the name gives mean anything.
    pub(crate) fn lineup(self) -> Placement {
        self.0
    }

    fn names_square_of(self, kind: Kind) -> bool {
        kind.may_castle() || (kind.is_pawn() && self.men() == 6)
    }

    fn holding(placement: Placement) -> Ending {
        let named = Ending(placement);
        Ending(placement.map(|man| if named.names_square_of(man.kind()) { man } else { man.on(Square::A1) }))
    }

    fn covering(placement: Placement) -> Result<Ending> {
        let pawns = |color| placement.men().iter().filter(move |man| man.kind() == Kind::of(Role::Pawn.of(color)));
        let facing = pawns(Color::White).any(|white| {
            pawns(Color::Black)
                .any(|black| white.square().file() == black.square().file() && white.square() < black.square())
        });
        if placement.men().len() == 4 && (!facing || placement.any(|man| man.kind().may_castle())) {
            return Err(too_many_men(6));
        }
        Ok(Location::of(placement).ending)
    }
}

fn too_many_men(men: usize) -> Error {
    let covered = "The tables cover up to five men, kings included, and six where a white and a black pawn face each \
                   other on a file and nobody may castle.";
    Error::new(ErrorCode::TooManyMen, format!("There are {men} men on the board. {covered}"))
}
