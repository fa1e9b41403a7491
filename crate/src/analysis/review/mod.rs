//! Reviews games: what each ending was worth, and which moves changed that.
//!
//! A result comes from a table or, where none covers the position, from a proof that the caller got by solving it.
//! [`evidence`] hides that difference, and [`course`] follows the result through a game and finds where it turned.
//! Two reports are made from a course: the short one of [`annotate`], and the full one of [`report`].

mod annotate;
mod course;
mod evidence;
mod material;
mod report;
mod types;
mod wording;

pub use annotate::{GameReview, Mistake};
pub use course::ReviewedPosition;
pub use evidence::{MoveProof, Proof, Purpose, Question, ReviewOptions};
pub use material::EndingKind;
pub use types::{Exercise, Finding, FindingKind, OnlyMove, Review, ReviewStatus, Stage, Variation};
