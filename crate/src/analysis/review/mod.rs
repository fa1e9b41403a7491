//! Reviews games: what each ending was worth, and which moves changed that.
//!
//! A result comes from a table or, where none covers the position, from a proof that the caller got by solving it.
//! [`evidence`] hides that difference, and [`course`] follows the result through a game and finds where it turned.
//! Proofs are dear, so [`picking`] asks for them only where the [`forecast`] of a search has the result in doubt.
//! [`report`] puts it all into words, [`findings`] gives each mistake its lines, and [`homework`] makes an exercise of it.
//! An annotation is the same review, from tables alone and kept short.

mod course;
mod evidence;
mod findings;
mod forecast;
mod homework;
mod material;
mod picking;
mod report;
mod types;
mod wording;

pub use course::ReviewedPosition;
pub use evidence::{Dossier, ReviewOptions};
pub use forecast::Forecast;
pub use material::EndingKind;
pub use types::{Exercise, Finding, FindingKind, Goal, OnlyMove, Review, ReviewStatus, Stage, Variation};
