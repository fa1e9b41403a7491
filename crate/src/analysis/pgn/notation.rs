//! Moves, results and annotation signs, as people and programs spell them.

use arrayvec::ArrayVec;
use shakmaty::{
    Chess, Move, Position, Role,
    san::{San, SanError, SanPlus},
    uci::UciMove,
};

/// The word in ASCII, with one kind of dash and letters for figurines. `None` if it is too long to mean anything.
fn plain(word: &str) -> Option<ArrayVec<u8, 16>> {
    let mut ascii = ArrayVec::new();
    for c in word.chars() {
        let byte = match c {
            '‐'..='―' | '−' => b'-',
            '×' | ':' => b'x',
            '♔' | '♚' => b'K',
            '♕' | '♛' => b'Q',
            '♖' | '♜' => b'R',
            '♗' | '♝' => b'B',
            // Study composers write S for the knight.
            '♘' | '♞' | 'S' => b'N',
            '♙' | '♟' => continue,
            _ => u8::try_from(c).ok()?,
        };
        ascii.try_push(byte).ok()?;
    }
    Some(ascii)
}

/// The standard spelling of a game's result.
pub fn result(word: &str) -> Option<&'static str> {
    match plain(word)?.as_slice() {
        b"1-0" | b"1x0" => Some("1-0"),
        b"0-1" | b"0x1" => Some("0-1"),
        b"1/2-1/2" | b"1/2" | b"\xbd-\xbd" => Some("1/2-1/2"),
        b"*" => Some("*"),
        _ => None,
    }
}

pub fn nag(word: &str) -> Option<u8> {
    Some(match word {
        "!" => 1,
        "?" => 2,
        "!!" => 3,
        "??" => 4,
        "!?" => 5,
        "?!" => 6,
        "□" => 7,
        "=" => 10,
        "∞" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        "N" => 146,
        _ => return word.strip_prefix('$')?.parse().ok(),
    })
}

/// Whether the word only remarks that the move before it was a capture en passant.
pub fn is_en_passant_remark(word: &str) -> bool {
    matches!(word, "e.p." | "e.p" | "ep")
}

/// Reads standard notation, and also `0-0`, `e8Q`, `Ng1-f3`, `exd6e.p.` and `Z0`.
pub fn san(word: &str) -> Option<SanPlus> {
    let word = word.trim_end_matches([',', '.']);
    let mut ascii = plain(word.trim_end_matches("e.p").trim_end_matches("ep"))?;
    if ascii.ends_with(b"++") {
        ascii.pop();
    }
    match *ascii.first()? {
        b'0' | b'o' | b'O' => ascii.iter_mut().filter(|byte| b"0o".contains(byte)).for_each(|byte| *byte = b'O'),
        b'Z' | b'-' => return matches!(&ascii[..], b"Z0" | b"--").then_some(SanPlus { san: San::Null, suffix: None }),
        _ => ascii.retain(|byte| !b"-=/".contains(byte)),
    }
    if ascii.starts_with(b"P") {
        ascii.remove(0);
    }
    let promotion = ascii.iter().rposition(u8::is_ascii_digit).map(|rank| rank + 1);
    if let Some(at) = promotion.filter(|&at| ascii.get(at).is_some_and(u8::is_ascii_alphabetic)) {
        ascii[at].make_ascii_uppercase();
        ascii.try_insert(at, b'=').ok()?;
    }
    SanPlus::from_ascii(&ascii).ok()
}

/// The legal move that the word names, or what is wrong with the word.
pub fn legal_move(word: &str, position: &Chess) -> Result<Move, &'static str> {
    let san = san(word).ok_or("cannot be read as a move")?.san;
    let found = match san {
        San::Null => return Err("is a null move, which the main line cannot have"),
        // Two squares and no letter are a move of whichever man stands on the first.
        San::Normal { role: Role::Pawn, file: Some(file), rank: Some(rank), to, promotion, .. } => {
            let from = shakmaty::Square::from_coords(file, rank);
            UciMove::Normal { from, to, promotion }.to_move(position).map_err(|_| SanError::IllegalSan)
        }
        // The sign of a capture is often left out. One that is there must be right.
        San::Normal { role, file, rank, capture: false, to, promotion }
            if position.them().contains(to) && (role != Role::Pawn || file.is_some()) =>
        {
            San::Normal { role, file, rank, capture: true, to, promotion }.to_move(position)
        }
        _ => san.to_move(position),
    };
    found.map_err(|error| match error {
        SanError::IllegalSan => "is not a legal move",
        SanError::AmbiguousSan => "could be more than one move",
    })
}

/// Plies since White's first move of the game.
pub fn ply(position: &Chess) -> u64 {
    2 * u64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1)
}

/// A move with its number: `41. Kd2` or `41... Kd7`.
pub fn numbered(ply: u64, san: &str) -> String {
    format!("{}{} {san}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}
