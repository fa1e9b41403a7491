//! The names of endings, metrics and tables, read and written.

use std::{fmt, str::FromStr};

use shakmaty::{Bitboard, Color, Role, Square};

use super::coverage::{BY_STRENGTH, too_many_men};
use crate::chess::{Ending, Kind, Metric, Placement, Scope, TableId};
use crate::{Error, ErrorCode, Result};

const LONGEST_NAME: usize = 64;
const RIGHTS: [(char, Color, Square); 4] = [
    ('K', Color::White, Square::H1),
    ('Q', Color::White, Square::A1),
    ('k', Color::Black, Square::H8),
    ('q', Color::Black, Square::A8),
];

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lineup = self.lineup();
        let men = lineup.men();
        for (color, king) in [(Color::White, "K"), (Color::Black, "vK")] {
            f.write_str(king)?;
            for role in BY_STRENGTH {
                let mut alike = men.iter().filter(|man| man.kind().piece() == role.of(color));
                alike.try_for_each(|_| write!(f, "{}", role.upper_char()))?;
            }
        }
        if self.scope() == Scope::Whole {
            return Ok(());
        }
        f.write_str("-")?;
        for (letter, color, square) in RIGHTS {
            if men.contains(&Kind::castling_rook(color).on(square)) {
                write!(f, "{letter}")?;
            }
        }
        let mut pawns = men.iter().filter(|man| man.kind().is_pawn() && self.scope() == Scope::PawnSquares);
        pawns.try_for_each(|pawn| write!(f, "{}", pawn.square()))
    }
}

impl FromStr for Ending {
    type Err = Error;

    /// Takes `KRPvKR`, and also `krpkr`, `KRP vs KR` and `KRvKRP`.
    fn from_str(text: &str) -> Result<Ending> {
        let invalid = |why: &str| {
            let shown: String = text.chars().take(24).collect();
            let message = format!("\"{shown}\" is not an ending: {why}. Name the men of each side, as in KRPvKR.");
            Error::new(ErrorCode::InvalidMaterial, message)
        };
        if text.len() > LONGEST_NAME {
            return Err(invalid("it is too long"));
        }
        let (material, suffix) = match text.trim().split_once('-') {
            Some((material, suffix)) if material.matches(['K', 'k']).count() == 2 => (material, suffix),
            _ => (text, ""),
        };
        let kinds = read_men(material).map_err(invalid)?;
        if kinds.len() > Ending::MOST_MEN || (kinds.len() == Ending::MOST_MEN && suffix.is_empty()) {
            let mut error = too_many_men(kinds.len() + 2);
            error.message += " Name the squares of such pawns, White's first, as in KRPvKRP-a2a3.";
            return Err(error);
        }
        let men = kinds.into_iter().fold(Placement::EMPTY, |men, kind| men.with(kind.on(Square::A1)));
        let place = if men.men().len() == Ending::MOST_MEN { place_pawns } else { grant_rights };
        Ending::covering(place(men, suffix).map_err(invalid)?)
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Metric> {
        let known = Metric::ALL.into_iter().find(|metric| metric.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::new(ErrorCode::Unsupported, "The metrics are wdl, dtz, dtm and dtc."))
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.ending, self.metric)
    }
}

impl FromStr for TableId {
    type Err = Error;

    fn from_str(text: &str) -> Result<TableId> {
        let invalid = || Error::new(ErrorCode::InvalidMaterial, "A table is named like KRPvKR.dtz.");
        let (ending, metric) = text.rsplit_once('.').ok_or_else(invalid)?;
        Ok(TableId { ending: ending.parse()?, metric: metric.parse()? })
    }
}

impl TableId {
    pub(crate) fn missing(self) -> Error {
        Error::new(ErrorCode::MissingTable, format!("The table {self} is not there.")).in_table(self)
    }
}

type Reason = &'static str;

fn read_men(material: &str) -> std::result::Result<Vec<Kind>, Reason> {
    const TWO_KINGS: Reason = "each of the two sides starts with its king";
    let mut sides = Color::ALL.into_iter();
    let (mut side, mut kinds) = (None, Vec::new());
    for letter in material.to_ascii_lowercase().replace("vs", "v").chars() {
        match Role::from_char(letter) {
            Some(Role::King) => side = Some(sides.next().ok_or(TWO_KINGS)?),
            Some(role) => kinds.push(Kind::of(role.of(side.ok_or(TWO_KINGS)?))),
            None if letter == 'v' || letter == '-' => side = None,
            None if letter.is_whitespace() || letter == '.' || letter == '+' => {}
            None => return Err("the men are K, Q, R, B, N and P"),
        }
    }
    if sides.next().is_some() { Err(TWO_KINGS) } else { Ok(kinds) }
}

fn grant_rights(mut men: Placement, letters: &str) -> std::result::Result<Placement, Reason> {
    for letter in letters.chars() {
        let right = RIGHTS.into_iter().find(|right| right.0 == letter);
        let (_, color, square) = right.ok_or("castling rights are K, Q, k and q")?;
        let (rook, castling) = (Kind::of(color.rook()).on(Square::A1), Kind::castling_rook(color).on(square));
        if !men.men().contains(&rook) || men.men().contains(&castling) {
            return Err("each castling right needs a rook of its own");
        }
        men = men.without(rook).with(castling);
    }
    Ok(men)
}

fn place_pawns(men: Placement, squares: &str) -> std::result::Result<Placement, Reason> {
    const ONE_EACH: Reason = "each pawn needs a square of its own, off the back ranks";
    let mut squares = squares.as_bytes().chunks(2).map(|name| Square::from_ascii(&name.to_ascii_lowercase()).ok());
    let (mut placed, mut taken) = (men.filter(|man| !man.kind().is_pawn()), Bitboard::BACKRANKS);
    for pawn in men.fixed_men().men() {
        let square = squares.next().flatten().filter(|&square| taken.insert(square)).ok_or(ONE_EACH)?;
        placed = placed.with(pawn.on(square));
    }
    if squares.next().is_some() { Err(ONE_EACH) } else { Ok(placed) }
}
