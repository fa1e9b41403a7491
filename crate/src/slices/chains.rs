//! The slices of a whole ending, in an order in which they can be solved.

use std::collections::BTreeMap;

use shakmaty::Bitboard;

use super::shape::SliceId;
use crate::chess::{Ending, Placement, Symmetry};

/// Every slice of an ending, by chain. A *chain* is all the slices with the pawns on the same files, so only a capture
/// or a promotion leaves it. Within a chain, a push always leads to an earlier slice.
pub fn chains(ending: Ending) -> Vec<Vec<SliceId>> {
    let (men, scope) = (ending.lineup(), ending.scope());
    let pawns = men.filter(|man| man.kind().is_pawn() && !scope.fixes(man.kind()));
    let mut slices = vec![men.filter(|man| scope.fixes(man.kind()))];
    for pawn in pawns.men() {
        slices = slices.into_iter().flat_map(|fixed| fixed.adding(pawn.kind(), !Bitboard::BACKRANKS)).collect();
    }
    slices.retain(|fixed| fixed.fold() == Symmetry::IDENTITY);
    slices.sort_unstable_by_key(|fixed| (fixed.pushes_left(), *fixed));

    let free = men.filter(|man| !man.kind().is_fixed());
    let mut chains: BTreeMap<Placement, Vec<SliceId>> = BTreeMap::new();
    for fixed in slices {
        let slice = SliceId::of(&free.men().iter().copied().fold(fixed, Placement::with));
        chains.entry(fixed.files()).or_default().push(slice);
    }
    chains.into_values().collect()
}
