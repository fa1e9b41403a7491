//! How an ending falls into chains, slices and rows.
//!
//! A *row* is one placement of the men with the kings anywhere. A *slice* is all rows with the same fixed men.
//! A *chain* is all slices with the pawns on the same files: only a capture or promotion leaves it.

use std::collections::BTreeMap;

use shakmaty::Bitboard;

use super::Ending;
use crate::board::{Kind, Placement, Symmetry};

impl Ending {
    /// Every row that the table holds: each legal position is in one of them, or has a mirror image that is.
    pub fn placements(self) -> Vec<Placement> {
        self.chains().into_iter().flatten().flat_map(|fixed| fixed.rows_with(&self.free_men())).collect()
    }

    /// The men that move within a slice, the kings apart.
    pub(crate) fn free_men(self) -> Vec<Kind> {
        self.0.free_men()
    }

    /// The fixed men of every slice. Within a chain, a push always leads to an earlier slice.
    pub(crate) fn chains(self) -> Vec<Vec<Placement>> {
        let named = self.0.filter(|man| self.names_square_of(man.kind()));
        let pawns = self.0.filter(|man| man.kind().is_pawn() && !self.names_square_of(man.kind()));
        let mut slices = vec![named];
        for pawn in pawns.men() {
            slices = slices.into_iter().flat_map(|men| men.adding(pawn.kind(), !Bitboard::BACKRANKS)).collect();
        }
        let mut chains: BTreeMap<Placement, Vec<Placement>> = BTreeMap::new();
        for fixed in slices.into_iter().filter(|fixed| fixed.fold() == Symmetry::IDENTITY) {
            chains.entry(fixed.files()).or_default().push(fixed);
        }
        let mut chains: Vec<_> = chains.into_values().collect();
        chains.iter_mut().for_each(|chain| chain.sort_unstable_by_key(|fixed| (fixed.pushes_left(), *fixed)));
        chains
    }
}

impl Placement {
    pub(crate) fn free_men(&self) -> Vec<Kind> {
        self.men().iter().map(|man| man.kind()).filter(|kind| !kind.is_fixed()).collect()
    }

    /// The rows of the slice in which these are the fixed men, in order.
    pub(crate) fn rows_with(self, free: &[Kind]) -> Vec<Placement> {
        let mut rows = vec![self];
        for &kind in free {
            // The first men of a folded row are themselves folded, so most images are dropped early.
            let extend = |men: Placement| {
                let rows = men.adding(kind, Bitboard::FULL);
                rows.filter(|row| self != Placement::EMPTY || row.fold() == Symmetry::IDENTITY).collect::<Vec<_>>()
            };
            rows = crate::parallel::map(rows, extend).concat();
        }
        rows
    }

    /// Each way to add such a man after the others, so that identical men come in one order only.
    fn adding(self, kind: Kind, allowed: Bitboard) -> impl Iterator<Item = Placement> {
        let men = (allowed & !self.occupied()).into_iter().map(move |square| kind.on(square));
        men.filter(move |&man| !self.any(|other| other > man)).map(move |man| self.with(man))
    }

    /// How many single steps the pawns are from their last ranks, all told.
    pub(crate) fn pushes_left(&self) -> u32 {
        let pawns = self.men().iter().filter(|man| man.kind().is_pawn());
        pawns.map(|pawn| pawn.square().rank().distance((!pawn.color()).backrank())).sum()
    }
}
