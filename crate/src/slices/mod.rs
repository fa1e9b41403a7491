//! Which slices there are, and which lead to which.
//!
//! A *row* is one placement of the men, with the kings anywhere. A *slice* is all the rows with the same fixed men
//! and the same free men. Play can go round in circles within a slice, but once it has left one it never comes back.
//! So slices can be solved one at a time, starting with those nearest to the end of the game.

mod chains;
mod shape;

pub(crate) use chains::chains;
pub(crate) use shape::{Shape, SliceId};
