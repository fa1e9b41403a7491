//! Endings unpacked in memory, for engines that ask millions of times a second.

mod men;
mod results;
mod runs;

use super::grid::Grid;
use crate::chess::after;
use crate::notation::{legal_position, read_fen};
use crate::{Ending, Error, ErrorCode, Metric, Result, TableFiles, Wdl};
use arrayvec::ArrayVec;
use men::{MOST_MEN, Men};
use results::Results;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Piece, Position, Rank, Role, Setup, Square, attacks};

/// Gives the result of a position in five classes, with the clock at zero. It is `Sync`, and answers through `&self`.
///
/// ```
/// use endgame_tablebase::{TableFiles, Wdl, analysis::Bitbase};
/// use shakmaty::{Color::{Black, White}, Square};
///
/// let bitbase = Bitbase::build(&mut TableFiles::default(), &["KPvK".parse()?])?;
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
    endings: Vec<Results>,
    /// By material. Each ending is there twice: once for each side that may be the stronger.
    directory: FxHashMap<u32, Entry>,
}

struct Entry {
    ending: usize,
    colors_swapped: bool,
    /// For each axis of the ending's grid, the place of its man among the sorted men.
    places: [u8; MOST_MEN],
}

impl Bitbase {
    /// Unpacks these endings, first building whatever `tables` lacks.
    pub fn build(tables: &mut TableFiles, endings: &[Ending]) -> Result<Bitbase> {
        let mut bitbase = Bitbase::default();
        for ending in Bitbase::endings(endings)? {
            tables.ensure(&[ending.table(Metric::Wdl)])?;
            bitbase.insert(Bitbase::unpack(tables, ending)?)?;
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

    /// One ending as bytes for [`Bitbase::insert`]. `tables` must hold what its WDL table `needs()`.
    pub fn unpack(tables: &TableFiles, ending: Ending) -> Result<Vec<u8>> {
        Results::unpack(tables, ending)
    }

    /// Takes over the bytes of an unpacked ending without copying them.
    pub fn insert(&mut self, unpacked: Vec<u8>) -> Result<()> {
        let results = Results::from_bytes(unpacked)?;
        if self.endings.iter().any(|held| held.ending == results.ending) {
            return Ok(());
        }
        for colors_swapped in [false, true] {
            // Each man is put on the square with the number of its axis, to see where sorting takes it.
            let axes = results.grid.pieces.iter().copied().chain(Color::ALL.map(Color::king));
            let pieces = axes.map(|piece| piece.role.of(piece.color ^ colors_swapped));
            let (men, mut places) = (Men::sorted(&Square::ALL.into_iter().zip(pieces).collect::<Vec<_>>()), [0; _]);
            men.iter().zip(0..).for_each(|((axis, _), place)| places[usize::from(axis)] = place);
            self.directory.entry(men.material()).or_insert(Entry {
                ending: self.endings.len(),
                colors_swapped,
                places,
            });
        }
        self.endings.push(results);
        Ok(())
    }

    /// The memory that the endings take.
    pub fn bytes(&self) -> usize {
        self.endings.iter().map(Results::bytes).sum()
    }

    /// The result for the side to move. The men may come in any order. `en_passant` is the square that a pawn has
    /// just passed over; as in a FEN, it is ignored if no capture is possible there.
    #[inline]
    pub fn probe(&self, men: &[(Square, Piece)], turn: Color, en_passant: Option<Square>) -> Result<Wdl> {
        let checked = Men::new(men, turn)?;
        let may_capture = |passed: &Square| {
            let pawns = attacks::pawn_attacks(!turn, *passed);
            passed.rank() == turn.relative_rank(Rank::Sixth)
                && men.iter().any(|&(square, piece)| piece == turn.pawn() && pawns.contains(square))
        };
        let without = self.look_up(&checked, turn)?;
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
        self.with_en_passant(position, self.look_up(&Men::new(&men, position.turn())?, position.turn())?)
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
        // With no other move the capture is forced, and the stalemate that the bitbase holds does not count.
        let mut best = if captures.len() == position.legal_moves().len() { Wdl::Loss } else { without };
        for capture in captures {
            best = best.max(-self.probe_position(&after(position, capture))?);
        }
        Ok(best)
    }

    #[inline]
    fn look_up(&self, men: &Men, turn: Color) -> Result<Wdl> {
        let Some(entry) = self.directory.get(&men.material()) else { return not_held(men) };
        let (results, flip) = (&self.endings[entry.ending], if entry.colors_swapped { 56 } else { 0 });
        let squares = entry.places.map(|place| Square::new(u32::from(men.square(place.into())) ^ flip));
        Ok(results.wdl(turn ^ entry.colors_swapped, &squares[..results.grid.pieces.len() + 2]))
    }
}

/// Two bare kings need no table.
#[cold]
fn not_held(men: &Men) -> Result<Wdl> {
    if men.iter().count() == 2 {
        return Ok(Wdl::Draw);
    }
    let ending = ending_of(men.iter().map(|(_, piece)| piece).filter(|piece| piece.role != Role::King))?;
    Err(Error::new(ErrorCode::MissingTable, format!("This bitbase does not hold {ending}.")))
}

fn ending_of(pieces: impl Iterator<Item = Piece>) -> Result<Ending> {
    let mut sides = shakmaty::ByColor::new_with(|_| String::from(Role::King.upper_char()));
    pieces.for_each(|piece| sides[piece.color].push(piece.role.upper_char()));
    format!("{}v{}", sides.white, sides.black).parse()
}
