//! Endings unpacked in memory, for engines that ask millions of times a second.

mod men;
mod planes;

use super::grid::Grid;
use crate::answer::{after, legal_position, read_fen};
use crate::{Ending, Error, ErrorCode, Metric, Result, Shelf, Wdl};
use arrayvec::ArrayVec;
use men::{Men, material};
use planes::Planes;
use shakmaty::{Chess, Color, Piece, Position, Rank, Role, Setup, Square, attacks};

/// Gives the result of a position in five classes, with the clock at zero. It is `Sync`, and answers through `&self`.
///
/// ```
/// use endgame_tablebase::{Shelf, Wdl, analysis::Bitbase};
/// use shakmaty::{Color::{Black, White}, Square};
///
/// let bitbase = Bitbase::build(&mut Shelf::default(), &["KPvK".parse()?])?;
///
/// // . . . k . . . .
/// // . . . P . . . .
/// // . . . K . . . .
/// let men = [(Square::D6, White.king()), (Square::D7, White.pawn()), (Square::D8, Black.king())];
/// assert_eq!(bitbase.probe(&men, White, None)?, Wdl::Win);
/// assert_eq!(bitbase.probe(&men, Black, None)?, Wdl::Draw);
/// assert_eq!(bitbase.probe_fen("3k4/8/3K4/3P4/8/8/8/8 b")?, Wdl::Loss);
/// # Ok::<(), endgame_tablebase::Error>(())
/// ```
#[derive(Default)]
pub struct Bitbase {
    endings: Vec<Planes>,
    /// In order of material, with each ending there twice: once for each side that may be the stronger.
    directory: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    material: u32,
    ending: usize,
    colors_swapped: bool,
}

impl Bitbase {
    /// Unpacks these endings, first building whatever the shelf lacks.
    pub fn build(shelf: &mut Shelf, endings: &[Ending]) -> Result<Bitbase> {
        let mut bitbase = Bitbase::default();
        for ending in Bitbase::endings(endings)? {
            shelf.ensure(&[ending.table(Metric::Wdl)])?;
            bitbase.insert(Bitbase::unpack(shelf, ending)?)?;
        }
        Ok(bitbase)
    }

    /// What a bitbase must hold to answer these endings: they themselves, and where a capture en passant leads.
    pub fn endings(asked: &[Ending]) -> Result<Vec<Ending>> {
        let mut all = Vec::new();
        for &ending in asked.iter().filter(|ending| ending.men() > 2) {
            let pieces = Grid::new(ending, "A bitbase")?.pieces;
            let mut needed = vec![ending];
            if Color::ALL.iter().all(|color| pieces.contains(&color.pawn())) {
                for taken in Color::ALL.map(Color::pawn) {
                    let index = pieces.iter().position(|&piece| piece == taken);
                    let left = pieces.iter().enumerate().filter(|&(i, _)| Some(i) != index).map(|(_, &piece)| piece);
                    needed.push(ending_of(left)?);
                }
            }
            for ending in needed {
                if !all.contains(&ending) {
                    all.push(ending);
                }
            }
        }
        Ok(all)
    }

    /// One ending as bytes for [`Bitbase::insert`]. The shelf holds what its WDL table `needs()`.
    pub fn unpack(shelf: &Shelf, ending: Ending) -> Result<Vec<u8>> {
        Planes::unpack(shelf, ending)
    }

    /// Takes over the bytes of an unpacked ending without copying them.
    pub fn insert(&mut self, unpacked: Vec<u8>) -> Result<()> {
        let planes = Planes::from_bytes(unpacked)?;
        if self.endings.iter().any(|held| held.ending == planes.ending) {
            return Ok(());
        }
        for colors_swapped in [false, true] {
            let material = material(planes.grid.pieces.iter().map(|piece| piece.role.of(piece.color ^ colors_swapped)));
            if let Err(place) = self.directory.binary_search_by_key(&material, |entry| entry.material) {
                self.directory.insert(place, Entry { material, ending: self.endings.len(), colors_swapped });
            }
        }
        self.endings.push(planes);
        Ok(())
    }

    /// The memory that the endings take.
    pub fn bytes(&self) -> usize {
        self.endings.iter().map(Planes::bytes).sum()
    }

    /// The result for the side to move. The men may come in any order. `en_passant` is the square that a pawn has
    /// just passed over; as in a FEN, it is ignored if no capture is possible there.
    pub fn probe(&self, men: &[(Square, Piece)], turn: Color, en_passant: Option<Square>) -> Result<Wdl> {
        let checked = Men::new(men, turn)?;
        let may_capture = |passed: &Square| {
            let pawns = attacks::pawn_attacks(!turn, *passed);
            passed.rank() == turn.relative_rank(Rank::Sixth)
                && men.iter().any(|&(square, piece)| piece == turn.pawn() && pawns.contains(square))
        };
        let without = self.look_up(checked)?;
        let Some(passed) = en_passant.filter(may_capture) else { return Ok(without) };
        let setup = Setup { board: men.iter().copied().collect(), turn, ep_square: Some(passed), ..Setup::empty() };
        self.with_en_passant(&legal_position(setup)?, without)
    }

    /// The result for the side to move. The clock is taken as zero.
    pub fn probe_position(&self, position: &Chess) -> Result<Wdl> {
        if position.castles().any() {
            return Err(Error::new(ErrorCode::Unsupported, "A bitbase holds no positions with castling rights."));
        }
        let men: ArrayVec<_, 64> = position.board().iter().collect();
        self.with_en_passant(position, self.look_up(Men::new(&men, position.turn())?)?)
    }

    pub fn probe_fen(&self, fen: &str) -> Result<Wdl> {
        self.probe_position(&read_fen(fen)?)
    }

    /// `without` is the result if there were no right to capture en passant.
    fn with_en_passant(&self, position: &Chess, without: Wdl) -> Result<Wdl> {
        let captures = position.en_passant_moves();
        if captures.is_empty() {
            return Ok(without);
        }
        // With no other move the capture is forced, and the stalemate that the planes hold does not count.
        let mut best = if captures.len() == position.legal_moves().len() { Wdl::Loss } else { without };
        for capture in captures {
            best = best.max(-self.probe_position(&after(position, capture))?);
        }
        Ok(best)
    }

    fn look_up(&self, mut men: Men) -> Result<Wdl> {
        if men.others.is_empty() {
            return Ok(Wdl::Draw);
        }
        let Ok(found) = self.directory.binary_search_by_key(&material(men.pieces()), |entry| entry.material) else {
            let message = format!("This bitbase does not hold {}.", ending_of(men.pieces())?);
            return Err(Error::new(ErrorCode::MissingTable, message));
        };
        let Entry { ending, colors_swapped, .. } = self.directory[found];
        if colors_swapped {
            men.swap_colors();
        }
        let (planes, turn, kings) = (&self.endings[ending], men.turn, men.kings);
        Ok(planes.wdl(turn, planes.grid.cell(&men.squares(&planes.grid.pieces), kings)))
    }
}

fn ending_of(pieces: impl Iterator<Item = Piece>) -> Result<Ending> {
    let mut sides = shakmaty::ByColor::new_with(|_| String::from(Role::King.upper_char()));
    pieces.for_each(|piece| sides[piece.color].push(piece.role.upper_char()));
    format!("{}v{}", sides.white, sides.black).parse()
}
