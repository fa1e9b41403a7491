//! Proves the result of one position, from only the slices that it needs. `docs/solving.md` tells it with an example.
//!
//! A result is pinned between two claims, such as "White at least draws" and "Black at least draws". Each claim (a
//! `goal`) is tried in a `game` of its own: chess changed to the harm of the side that makes the claim, until it is
//! small enough to solve (`horizon`, `stand_in`, `assumptions`). So whatever a game proves is true, however early the work stops.
//!
//! A game starts with no slices, and with a guess for each that it lacks (`hope`, `guess`). A `round` follows the best
//! play down to the guesses that it rests on (`wanted`), solves those slices (`visit`), and carries what it has learnt
//! back up. Large slices are first tried without guesses (`bottom_up`). The `values` of any row, and so of the `exits` of
//! a slice, are read from one of its `sources`: the rules, a table, a slice that is `solved`, or a guess.
//!
//! The [`Prover`] takes the position apart into its moves (`question`, `node`), and shares the work among the games
//! (`games`, `attempt`, `turns`) until the bounds meet.
//!
//! The `scout` has a share too. It tells the games which claim and which move to begin with (`prospects`). It also works
//! on each `claim` one position at a time: a `trial` finds forced `lines`, and a `fortress` holds a draw behind locked
//! pawns. Where a game wants only a few positions of a `costly` slice, they may be `settled` in the same way.
//!
//! The work after the verdict is its `finish`, in a few `jobs`. For the distance to mate (`mates`, `mate_bounds`), some slices are chosen
//! (`mate_plan`) and solved as a table's are (`mate_slices`).
//!
//! ```
//! use endgame_tablebase::prove::{Prover, SolveOptions};
//! use endgame_tablebase::{TableFiles, Wdl, notation::read_fen};
//!
//! // Fine's position 70, with no table at all.
//! let mut prover = Prover::new(TableFiles::default());
//! prover.start(&read_fen("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w")?, &SolveOptions::default())?;
//! while prover.step(&|| false)? {}
//! assert_eq!(prover.bounds().least, Wdl::Win);
//! assert_eq!(prover.moves()[0].played.to().to_string(), "b1");
//! # Ok::<(), endgame_tablebase::Error>(())
//! ```

mod assumptions;
mod attempt;
mod avoided;
mod bottom_up;
mod bounds;
mod claim;
mod costly;
mod distances;
mod exits;
mod finish;
mod fortress;
mod freedom;
mod game;
mod games;
mod goal;
mod guess;
mod hope;
mod horizon;
mod jobs;
mod lines;
mod mate_bounds;
mod mate_plan;
mod mate_slices;
mod mates;
mod node;
mod options;
mod packed;
mod prospects;
mod prover;
mod question;
mod remembered;
mod round;
mod scout;
mod settled;
mod solved;
mod sources;
mod stand_in;
mod tables;
mod trial;
mod turns;
mod values;
mod visit;
mod wanted;
mod work;

pub use assumptions::Assumptions;
pub(crate) use avoided::Avoided;
pub use bounds::{Bounds, Mate, MoveBounds};
pub use options::{Finish, SolveOptions};
#[cfg(feature = "full")]
pub(crate) use packed::Packed;
pub use prover::{Prover, Stopped};
pub use tables::useful_tables;
pub use work::Work;
