//! Reads a move as a person types it: SAN, UCI or long algebraic, in either case, with or without its marks.

use serde::Serialize;
use shakmaty::{CastlingSide, Chess, File, Move, Position, Rank, Role, Square};

/// No move is longer than this many bytes, however it is decorated.
const MAX_MOVE_LENGTH: usize = 40;

/// Why typed text names no move. A code rather than a sentence, so that a board can say it in any language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MoveProblem {
    Unreadable,
    Illegal,
    /// More than one man can make it.
    Ambiguous,
    /// It promotes, and does not say to what.
    NeedsPromotion,
}

/// The one legal move that the text names.
pub fn read_move(position: &Chess, typed: &str) -> Result<Move, MoveProblem> {
    if typed.len() > MAX_MOVE_LENGTH {
        return Err(MoveProblem::Unreadable);
    }
    let text = bare(typed);
    let lower = text.to_ascii_lowercase();
    let castle = |side| position.castling_moves(side).first().copied().ok_or(MoveProblem::Illegal);
    match lower.as_str() {
        "oo" | "00" => return castle(CastlingSide::KingSide),
        "ooo" | "000" => return castle(CastlingSide::QueenSide),
        _ => {}
    }

    // A leading b is a file or a bishop. Its case says which to try first.
    let with_role =
        lower.chars().next().and_then(Role::from_char).and_then(|role| Pattern::read(Some(role), &lower[1..]));
    let without = Pattern::read(None, &lower);
    let readings = if text.starts_with('B') { [with_role, without] } else { [without, with_role] };
    let mut result = Err(MoveProblem::Unreadable);
    for pattern in readings.into_iter().flatten() {
        result = pattern.find(position);
        if result != Err(MoveProblem::Illegal) {
            break;
        }
    }
    result
}

/// Only the letters and digits that name the move: no move number, capture sign, check, comment mark or "e.p.".
fn bare(typed: &str) -> String {
    let typed = typed.trim();
    let unnumbered = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let typed = if unnumbered.starts_with(['.', '…']) { unnumbered } else { typed };
    let letter = |c| match c {
        '♔'..='♟' => Some(char::from(b"KQRBNP"[(c as usize - '♔' as usize) % 6])),
        'x' | 'X' => None,
        _ => c.is_alphanumeric().then_some(c),
    };
    let text: String = typed.chars().filter_map(letter).collect();
    text.strip_suffix("ep").unwrap_or(&text).to_owned()
}

/// What the text says about a move.
struct Pattern {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(role: Option<Role>, text: &str) -> Option<Pattern> {
        if !text.is_ascii() {
            return None;
        }
        let promotion = text.chars().next_back().and_then(Role::from_char);
        let text = &text[..text.len() - usize::from(promotion.is_some())];
        let (from, to) = text.split_at(text.len().checked_sub(2)?);
        let file = from.chars().next().and_then(File::from_char);
        let rank = from.chars().next_back().and_then(Rank::from_char);
        let is_whole = from.len() == usize::from(file.is_some()) + usize::from(rank.is_some());
        // Without a letter the man is a pawn, unless its square is given in full, as in UCI.
        let role = role.or((from.len() < 2).then_some(Role::Pawn));
        is_whole.then_some(Pattern { role, file, rank, to: Square::from_ascii(to.as_bytes()).ok()?, promotion })
    }

    fn find(&self, position: &Chess) -> Result<Move, MoveProblem> {
        let mut moves = position.legal_moves();
        moves.retain(|play| self.matches(*play, position));
        match moves[..] {
            [] => Err(MoveProblem::Illegal),
            [play] => Ok(play),
            [first, ..] if moves.iter().all(|play| play.from() == first.from()) => Err(MoveProblem::NeedsPromotion),
            _ => Err(MoveProblem::Ambiguous),
        }
    }

    fn matches(&self, play: Move, position: &Chess) -> bool {
        let Some(from) = play.from() else { return false };
        // Castling is typed as the king's move, to its new square or onto the rook.
        let king_to = play.castling_side().map(|side| side.king_to(position.turn()));
        (play.to() == self.to || king_to == Some(self.to))
            && self.role.is_none_or(|role| role == play.role())
            && self.file.is_none_or(|file| file == from.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
            && self.promotion.is_none_or(|role| Some(role) == play.promotion())
    }
}
