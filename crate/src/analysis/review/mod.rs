//! Reviews games: what each ending was worth, and which moves changed that.
//!
//! A result comes from a table or, where none covers the position, from a proof that the caller got by solving it.
//! [`evidence`] hides that difference, [`course`] follows the result through a game and finds where it turned, and
//! [`report`] puts that into words and lines. An annotation is the same review, from tables alone and kept short.

mod course;
mod evidence;
mod material;
mod report;
mod types;
mod wording;

pub use course::ReviewedPosition;
pub use evidence::ReviewOptions;
pub use material::EndingKind;
pub use types::{Exercise, Finding, FindingKind, OnlyMove, Review, ReviewStatus, Stage, Variation};
