//! Answers about one position: its result, its moves and its best line.
