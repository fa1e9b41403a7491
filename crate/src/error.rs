//! What can go wrong, with a code for programs and a message for chess players.
//!
//! ```
//! use endgame_tablebase::{ErrorCode, notation::read_fen};
//!
//! let error = read_fen("8/8/8/8/8/8/8/K7 w").unwrap_err();
//! assert_eq!(error.code, ErrorCode::IllegalPosition);
//! assert!(error.message.contains("king"));
//! ```

use std::fmt;

use crate::chess::TableId;

/// The stable name of a failure. JavaScript sees it as `TablebaseError.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    InvalidFen,
    IllegalPosition,
    InvalidMaterial,
    InvalidPgn,
    TooManyMen,
    MissingTable,
    CorruptTable,
    Unsupported,
    /// Not a failure: the prober lacks pages of a file. Supply those it wants, and ask again.
    Lacking,
}

impl ErrorCode {
    pub fn as_str(self) -> &'static str {
        match self {
            ErrorCode::InvalidFen => "invalid-fen",
            ErrorCode::IllegalPosition => "illegal-position",
            ErrorCode::InvalidMaterial => "invalid-material",
            ErrorCode::InvalidPgn => "invalid-pgn",
            ErrorCode::TooManyMen => "too-many-men",
            ErrorCode::MissingTable => "missing-table",
            ErrorCode::CorruptTable => "corrupt-table",
            ErrorCode::Unsupported => "unsupported",
            ErrorCode::Lacking => "lacking",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The table at fault, when one is missing, damaged or of a newer format.
    pub table: Option<TableId>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Error {
        Error { code, message: message.into(), table: None }
    }

    pub fn in_table(self, table: TableId) -> Error {
        Error { table: Some(table), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;

/// A short piece of the input for a message. Control characters could drive a terminal, so none is passed on.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("\"{shown}{}\"", if text.chars().nth(40).is_some() { "…" } else { "" })
}
