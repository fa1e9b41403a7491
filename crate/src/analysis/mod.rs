//! Questions about games, studies and whole tables.
