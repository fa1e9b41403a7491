//! How far the prover is restricted in a solve from the bottom up.

/// What the prover may do with its own pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// A defender leaves them where they stand. An attacker runs with his foremost passed pawn, if he has one.
    Least,
    /// It may push any of them, and make a queen.
    AllPawns,
    /// Whatever the guesses lead to.
    Full,
}
