//! Reads a move in SAN, UCI or long algebraic notation, in either case, with or without its signs.
//!
//! Text is first turned into a [`San`], which says what is known of the move, and that is then looked up among the
//! legal moves. Moves that are typed at a board and moves in a PGN file go the same way.

use arrayvec::ArrayString;
use serde::Serialize;
use shakmaty::{
    CastlingMode, CastlingSide, Chess, File, Move, Position, Rank, Role, Square,
    san::{San, SanPlus},
};

/// No move has more letters and digits than this. The longest are like `Pe5d6ep`.
const MAX_LETTERS: usize = 8;

/// Why text names no move. It is a code and not a sentence, so that a board can say it in any language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MoveProblem {
    /// The text is not a move in any position.
    Unreadable,
    /// No legal move fits the text.
    Illegal,
    /// More than one piece can make the move.
    Ambiguous,
    /// A pawn promotes, and the text does not say to what.
    NeedsPromotion,
}

/// A legal move in both standard notations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NamedMove {
    pub san: String,
    pub uci: String,
}

impl NamedMove {
    pub(crate) fn new(position: &Chess, played: Move) -> NamedMove {
        let san = SanPlus::from_move(position.clone(), played).to_string();
        NamedMove { san, uci: played.to_uci(CastlingMode::Standard).to_string() }
    }
}

/// Finds the one legal move that the text names.
pub fn read_move(position: &Chess, typed: &str) -> Result<Move, MoveProblem> {
    if let Some((from, to, promotion)) = short_capture(typed) {
        let mut moves = position.capture_moves();
        moves.retain(|play| {
            (play.role(), play.from().map(Square::file), play.to().file()) == (Role::Pawn, Some(from), to)
                && promotion.is_none_or(|role| Some(role) == play.promotion())
        });
        return only(&moves);
    }
    let mut result = Err(MoveProblem::Unreadable);
    for san in readings(typed) {
        result = find(position, san);
        if result != Err(MoveProblem::Illegal) {
            break;
        }
    }
    result
}

/// Like [`read_move`], but what the text says must also be true of the move.
///
/// In the record of a game, a capture that takes nothing shows that the moves have gone wrong. Playing on would
/// have the rest of the game judged in the wrong position.
pub(super) fn read_recorded_move(position: &Chess, word: &str) -> Result<Move, MoveProblem> {
    let played = read_move(position, word)?;
    let is_wrong = match readings(word).next() {
        Some(San::Normal { capture: true, .. }) if !played.is_capture() => true,
        Some(San::Normal { role: Role::Pawn, file: None, capture: false, .. }) => played.is_capture(),
        Some(San::Normal { role: Role::Bishop, .. }) => played.role() != Role::Bishop,
        _ => false,
    };
    if is_wrong { Err(MoveProblem::Illegal) } else { Ok(played) }
}

/// What the text could mean, the likeliest first. There are two readings where a leading b is a file or a bishop.
pub(super) fn readings(text: &str) -> impl Iterator<Item = San> {
    let letters = letters_and_digits(text).unwrap_or_default();
    let mut lower = letters;
    lower.make_ascii_lowercase();
    let capture = text.contains(['x', 'X', '×', ':']);
    let role = lower.chars().next().and_then(Role::from_char);
    let with_role = role.and_then(|role| normal_move(role, &lower[1..], capture));
    let without_role = match lower.as_str() {
        "oo" | "00" if !capture => Some(San::Castle(CastlingSide::KingSide)),
        "ooo" | "000" if !capture => Some(San::Castle(CastlingSide::QueenSide)),
        _ => normal_move(Role::Pawn, &lower, capture),
    };
    if letters.starts_with('B') { [with_role, without_role] } else { [without_role, with_role] }.into_iter().flatten()
}

/// Reads a pawn's capture that names only the two files, such as `ed`, `e:d` or `ed=Q`.
pub(super) fn short_capture(text: &str) -> Option<(File, File, Option<Role>)> {
    let letters = letters_and_digits(text)?;
    let (files, piece) = letters.split_at_checked(2)?;
    let [from, to] = [files.chars().next(), files.chars().next_back()].map(|file| File::from_char(file?));
    let promotion =
        ["Q", "R", "B", "N"].contains(&piece).then(|| piece.chars().next().and_then(Role::from_char)).flatten();
    (from?.distance(to?) == 1 && (piece.is_empty() || promotion.is_some())).then_some((from?, to?, promotion))
}

/// Strips the move number, the signs for capture, check and comment, and "e.p.". Figurines become letters.
fn letters_and_digits(text: &str) -> Option<ArrayString<MAX_LETTERS>> {
    let text = text.trim();
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = if unnumbered.starts_with(['.', '…']) { unnumbered } else { text };
    let letter = |c| match c {
        '♔'..='♟' => Some(char::from(b"KQRBNP"[(c as usize - '♔' as usize) % 6])),
        // Composers of studies write S for the knight.
        'S' => Some('N'),
        'x' | 'X' | '×' | '\u{80}'..='¿' | '\u{2000}'..='\u{303f}' | '\u{fe00}'..='\u{ff0f}' => None,
        // A letter of another alphabet stays, and makes the move unreadable.
        _ => (c.is_ascii_alphanumeric() || !c.is_ascii()).then_some(c),
    };
    let mut letters = ArrayString::new();
    for c in text.chars().filter_map(letter) {
        letters.try_push(c).ok()?;
    }
    letters.truncate(letters.strip_suffix("ep").unwrap_or(&letters).len());
    Some(letters)
}

/// Reads what follows the letter of the piece: a part of its square or all, the square it goes to, and a promotion.
fn normal_move(role: Role, text: &str, capture: bool) -> Option<San> {
    if !text.is_ascii() {
        return None;
    }
    let promotion = text.chars().next_back().and_then(Role::from_char);
    let text = &text[..text.len() - usize::from(promotion.is_some())];
    let (from, to) = text.split_at(text.len().checked_sub(2)?);
    let to = Square::from_ascii(to.as_bytes()).ok()?;
    let file = from.chars().next().and_then(File::from_char);
    let rank = from.chars().next_back().and_then(Rank::from_char);
    let is_whole = from.len() == usize::from(file.is_some()) + usize::from(rank.is_some());
    is_whole.then_some(San::Normal { role, file, rank, capture, to, promotion })
}

fn find(position: &Chess, san: San) -> Result<Move, MoveProblem> {
    let mut moves = position.legal_moves();
    moves.retain(|play| fits(san, *play, position));
    only(&moves)
}

fn only(moves: &[Move]) -> Result<Move, MoveProblem> {
    match *moves {
        [] => Err(MoveProblem::Illegal),
        [play] => Ok(play),
        // In Chess960 the king may reach a square both by a step and by castling, which would be written O-O.
        [play, Move::Castle { .. }] | [Move::Castle { .. }, play] if play.role() == Role::King => Ok(play),
        [first, ..] if moves.iter().all(|play| play.from() == first.from()) => Err(MoveProblem::NeedsPromotion),
        _ => Err(MoveProblem::Ambiguous),
    }
}

fn fits(san: San, play: Move, position: &Chess) -> bool {
    let (San::Normal { role, file, rank, to, promotion, .. }, Some(from)) = (san, play.from()) else {
        return play.castling_side().map(San::Castle) == Some(san);
    };
    // Castling may be given as a move of the king, to its new square or onto the rook.
    let king_to = play.castling_side().map(|side| side.king_to(position.turn()));
    // Two whole squares and no letter, as in UCI, are a move of whichever piece stands on the first.
    let is_any_piece = role == Role::Pawn && file.is_some() && rank.is_some();
    (play.to() == to || king_to == Some(to))
        && (is_any_piece || role == play.role())
        && file.is_none_or(|file| file == from.file())
        && rank.is_none_or(|rank| rank == from.rank())
        && promotion.is_none_or(|role| Some(role) == play.promotion())
}

/// Counts the plies since White's first move of the game, so it is even when White is to move.
pub(crate) fn ply(position: &Chess) -> u64 {
    2 * u64::from(position.fullmoves().get() - 1) + position.turn().fold_wb(0, 1)
}

/// Writes the number of the move at a ply: `41.` for White, and `41...` for Black.
pub(super) fn move_number(ply: u64) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}

/// Writes a move with its number: `41. Kd2` or `41... Kd7`.
pub(crate) fn numbered(ply: u64, san: &str) -> String {
    format!("{} {san}", move_number(ply))
}
