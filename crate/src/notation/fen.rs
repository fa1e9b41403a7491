//! Reads a FEN leniently, and says exactly what is wrong with one that cannot be read.

use std::num::NonZeroU32;

use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, EnPassantMode, File, Piece, PositionError, PositionErrorKinds, Rank,
    Setup, Square, fen::Fen,
};

use super::{paste, read_move};
use crate::chess::after;
use crate::error::{Error, ErrorCode, Result, quoted};

/// The most characters that [`read_fen`] takes, with all that surrounds the FEN. That is room for the moves of the
/// longest games after a UCI command, and for the longest mates in an EPD operation.
pub const MAX_FEN_LENGTH: usize = 20_000;

const INITIAL_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq";

/// Reads a FEN in any of the forms that `docs/values.md` lists.
pub fn read_fen(pasted: &str) -> Result<Chess> {
    if pasted.chars().nth(MAX_FEN_LENGTH).is_some() {
        return Err(invalid(format!("The FEN is too long: the limit is {MAX_FEN_LENGTH} characters.")));
    }
    let text = paste::unwrap(pasted)?;
    // In the UCI command `position`, moves may follow the FEN. In EPD the same word may stand in a string.
    let (fen, moves) = match text.match_indices("moves").next() {
        Some((at, word)) if !text[..at].contains(['"', ';']) => (&text[..at], &text[at + word.len()..]),
        _ => (&*text, ""),
    };
    let mut position = read_fields(if words(fen).eq(["startpos"]) { INITIAL_FEN } else { fen })?;
    for word in words(moves).filter(|word| !word.ends_with('.')) {
        let illegal = |_| invalid(format!("After the FEN, {} does not name one legal move.", quoted(word)));
        position = after(&position, read_move(&position, word).map_err(illegal)?);
    }
    Ok(position)
}

/// Reads the six fields, of which all but the first may be missing, and any EPD operations.
fn read_fields(text: &str) -> Result<Chess> {
    let (head, operations) = text.split_once(';').map_or((text, None), |(head, rest)| (head, Some(rest)));
    let mut fields = words(head).peekable();

    let mut setup = Setup::empty();
    setup.board = read_board(fields.next().ok_or_else(|| invalid("The FEN is empty.".into()))?)?;
    setup.turn = match fields.next() {
        None | Some("w" | "W") => Color::White,
        Some("b" | "B") => Color::Black,
        Some(field) => return Err(bad_field("The side to move", "w or b", field)),
    };
    if let Some(field) = fields.next_if(|field| !is_opcode(field)) {
        setup.castling_rights = read_castling(field, &setup.board)?;
    }
    if let Some(field) = fields.next_if(|field| !is_opcode(field)).filter(|field| *field != "-") {
        let square = Square::from_ascii(field.to_ascii_lowercase().as_bytes());
        setup.ep_square = Some(square.map_err(|_| bad_field("The en passant field", "a square or -", field))?);
    }

    // An EPD operation ends in a semicolon, but people drop the last one.
    let is_operation = |field: &&str| {
        is_opcode(field) || (operations.is_some() && field.starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    if let Some(field) = fields.next_if(|field| !is_operation(field)) {
        set_clock(&mut setup, field)?;
    }
    if let Some(field) = fields.next_if(|field| !is_operation(field)) {
        set_move_number(&mut setup, field)?;
    }
    if let Some(field) = fields.peek().filter(|field| !is_operation(field)) {
        return Err(invalid(format!("The FEN goes on after its six fields, with {}.", quoted(field))));
    }
    read_counters(&mut setup, text)?;
    legal_position(setup)
}

/// Writes the position's FEN, with an en passant square only where the capture is legal.
pub fn write_fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// Accepts any setup that can be played, whether or not a game can reach it, and drops rights that cannot apply.
pub fn legal_position(setup: Setup) -> Result<Chess> {
    let (board, turn) = (setup.board.clone(), setup.turn);
    let illegal = |reason: String| Err(Error::new(ErrorCode::IllegalPosition, reason));
    for color in Color::ALL {
        match board.by_piece(color.king()).count() {
            0 => return illegal(format!("{} has no king.", name(color))),
            1 => {}
            _ => return illegal(format!("{} has more than one king.", name(color))),
        }
    }
    if let Some(square) = (board.pawns() & Bitboard::BACKRANKS).first() {
        return illegal(format!("There is a pawn on {square}, and no pawn can stand on a back rank."));
    }
    if board.kings().into_iter().any(|king| (shakmaty::attacks::king_attacks(king) & board.kings()).any()) {
        return illegal("The kings stand next to each other, so the side not to move is in check.".into());
    }

    let position = setup.position::<Chess>(CastlingMode::Standard);
    // shakmaty's move list has room for any material that a game can have, or for a king and nine queens.
    let is_odd = position.as_ref().is_err_and(|error| error.kinds().contains(PositionErrorKinds::TOO_MUCH_MATERIAL));
    if is_odd && board.white().count().max(board.black().count()) > 10 {
        let message =
            format!("This position has {} men, and material that no game can have.", board.occupied().count());
        return Err(Error::new(ErrorCode::TooManyMen, message));
    }
    position
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(|_| illegal(format!("{} is in check, but it is {}'s move.", name(!turn), name(turn))))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '_', '"', '\'']).filter(|word| !word.is_empty())
}

fn read_board(field: &str) -> Result<Board> {
    let ranks = field.trim_end_matches('/').split('/');
    let count = ranks.clone().count();
    if count != 8 {
        return Err(invalid(format!("A FEN starts with 8 ranks parted by /, but {} has {count}.", quoted(field))));
    }
    let mut board = Board::empty();
    for (rank, text) in Rank::ALL.into_iter().rev().zip(ranks) {
        let mut squares = 0;
        for c in text.chars() {
            if let Some(empty @ 1..=9) = c.to_digit(10) {
                squares += empty as usize;
            } else if let Some(piece) = Piece::from_char(c).filter(|_| c.is_ascii_alphabetic()) {
                if let Some(&file) = File::ALL.get(squares) {
                    board.set_piece_at(Square::from_coords(file, rank), piece);
                }
                squares += 1;
            } else {
                let c = quoted(c.encode_utf8(&mut [0; 4]));
                return Err(invalid(format!("Rank {rank} has {c}, which is not one of KQRBNP, kqrbnp or 1 to 8.")));
            }
        }
        if squares != 8 {
            return Err(invalid(format!("Rank {rank}, {}, has {squares} squares instead of 8.", quoted(text))));
        }
    }
    Ok(board)
}

/// Gives the squares of the rooks that may castle. In Shredder's form of FEN, a letter names the rook's file.
fn read_castling(field: &str, board: &Board) -> Result<Bitboard> {
    let mut rooks = Bitboard::EMPTY;
    for c in field.chars().filter(|c| *c != '-') {
        let color = Color::from_white(c.is_ascii_uppercase());
        let home = |file| Square::from_coords(file, color.backrank());
        let rook = match c.to_ascii_lowercase() {
            'k' => home(File::H),
            'q' => home(File::A),
            letter @ 'a'..='h' => {
                let rook = home(File::ALL[letter as usize - 'a' as usize]);
                let king = board.king_of(color).filter(|king| king.rank() == color.backrank());
                let is_standard = king == Some(home(File::E)) && Bitboard::CORNERS.contains(rook);
                if king.is_some() && board.piece_at(rook) == Some(color.rook()) && !is_standard {
                    let message = format!("The castling right {c} is one of Chess960, which the tables do not cover.");
                    return Err(Error::new(ErrorCode::Unsupported, message));
                }
                rook
            }
            _ => return Err(bad_field("The castling field", "letters from KQkq or -", field)),
        };
        // A right without its rook could hide a real one from shakmaty, which looks at the outermost rook.
        if Bitboard::CORNERS.contains(rook) {
            rooks.add(rook);
        }
    }
    Ok(rooks)
}

/// Whether a word is one of the EPD opcodes in common use.
fn is_opcode(word: &str) -> bool {
    ["acd", "am", "bm", "ce", "c0", "dm", "fmvn", "hmvc", "id", "pm", "pv", "sm"].contains(&word)
}

/// EPD keeps the clock and the move number in the operations `hmvc` and `fmvn`.
fn read_counters(setup: &mut Setup, text: &str) -> Result<()> {
    let unquoted = without_strings(text);
    let mut words = unquoted.split(';').flat_map(words);
    while let Some(word) = words.next() {
        match word {
            "hmvc" => set_clock(setup, words.next().unwrap_or(""))?,
            "fmvn" => set_move_number(setup, words.next().unwrap_or(""))?,
            _ => {}
        }
    }
    Ok(())
}

/// Leaves out the quoted strings of EPD operations, which may hold anything. A quote inside a string is seldom
/// escaped, so a quote closes one only where an operation or the next string follows it.
fn without_strings(text: &str) -> String {
    let (mut kept, mut is_inside) = (String::new(), false);
    for (index, part) in text.split('"').enumerate() {
        let next = part.trim_start();
        let closes = next.is_empty() || next.starts_with(';') || words(next).next().is_some_and(is_opcode);
        is_inside = index > 0 && !(is_inside && closes) && (is_inside || !next.starts_with(';'));
        if !is_inside {
            kept.extend([part, " "]);
        }
    }
    kept
}

fn set_clock(setup: &mut Setup, field: &str) -> Result<()> {
    setup.halfmoves = read_count("The halfmove clock", field)?;
    Ok(())
}

fn set_move_number(setup: &mut Setup, field: &str) -> Result<()> {
    setup.fullmoves = NonZeroU32::new(read_count("The move number", field)?).unwrap_or(NonZeroU32::MIN);
    Ok(())
}

fn read_count(what: &str, field: &str) -> Result<u32> {
    match field {
        "-" => Ok(0),
        _ if !field.is_empty() && field.bytes().all(|c| c.is_ascii_digit()) => Ok(field.parse().unwrap_or(u32::MAX)),
        _ => Err(bad_field(what, "a whole number, 0 or more", field)),
    }
}

fn name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

fn bad_field(what: &str, expected: &str, field: &str) -> Error {
    invalid(format!("{what} must be {expected}, not {}.", quoted(field)))
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidFen, message)
}
