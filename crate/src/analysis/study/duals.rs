//! Tells a real second solution from a move that only wastes time or rejoins the main line.

use shakmaty::{Chess, Color, Move, Position};

use super::detours::{Detours, Limit, StudyTables, Terms};
use super::{Aim, AlternativeKind, Study};
use crate::Result;
use crate::chess::{FIFTY_MOVES, after};

pub struct Duals<'a> {
    study: &'a Study,
    terms: Terms,
    tables: &'a StudyTables<'a>,
    /// The play that keeps off the main line. It serves one ply after another, so that its slices are solved once.
    off_the_line: Detours<'a>,
}

impl<'a> Duals<'a> {
    pub fn new(study: &'a Study, solver: Color, aim: Aim, tables: &'a StudyTables<'a>) -> Duals<'a> {
        let limit = match study.ply_of_mate(solver) {
            Some(plies) => Limit::Mate(plies.try_into().unwrap_or(u16::MAX)),
            None if study.rule50 => Limit::FiftyMoves,
            None => Limit::None,
        };
        let terms = Terms { solver, attacker: if aim == Aim::Win { solver } else { !solver }, limit };
        let off_the_line = Detours::avoiding(&study.line.positions[study.first..], terms, tables);
        Duals { study, terms, tables, off_the_line }
    }

    /// Gives the kind of each of `others`, which are moves that work in place of the main line's at this ply. The plies
    /// must be asked about in their order.
    pub fn classify(&mut self, ply: usize, others: &[Move]) -> Result<Vec<AlternativeKind>> {
        let (study, terms) = (self.study, self.terms);
        let (positions, real) =
            (&study.line.positions, if ply < 2 { AlternativeKind::Cook } else { AlternativeKind::Dual });
        let (position, is_to_draw) = (&positions[ply], terms.attacker != terms.solver);
        // Once the draw can be claimed, no move needs the rest of the solution.
        if others.is_empty() || (is_to_draw && study.rule50 && position.halfmoves() >= FIFTY_MOVES.into()) {
            return Ok(vec![real; others.len()]);
        }
        // A repetition is itself a draw, so in a study to draw only the later positions have to be avoided.
        if is_to_draw {
            self.off_the_line.avoid_only_last(positions.len() - ply - 1);
        }
        // A mate in so many moves must have one key, so a second key is a cook wherever it leads.
        let is_key = study.mate_in.is_some() && ply < 2;
        let earlier = if is_to_draw || is_key { &[] } else { &positions[study.first..=ply] };
        let mut forward = Detours::avoiding(earlier, terms, self.tables);

        let to_mate = study.ply_of_mate(terms.solver).map(|last| last.saturating_sub(ply as u32 + 1));
        let mut kind_of = |reached: Chess| {
            let to_claim = study.rule50.then(|| u32::from(FIFTY_MOVES).saturating_sub(reached.halfmoves()));
            let plies = to_mate.or(to_claim).unwrap_or(u32::MAX);
            if !earlier.is_empty() && forward.succeeds(position, &reached, plies)? == Some(false) {
                return Ok(AlternativeKind::WastesTime);
            }
            let detours = if is_key { &mut forward } else { &mut self.off_the_line };
            // The distance to mate knows nothing of the clock, so only a mate that comes before any claim is proved.
            let before_any_claim = to_claim.map_or(plies, |to_claim| to_claim.min(plies));
            Ok(match detours.succeeds(position, &reached, plies)? {
                Some(false) => AlternativeKind::Rejoins,
                Some(true) if detours.succeeds(position, &reached, before_any_claim)? == Some(true) => real,
                _ => AlternativeKind::Undecided,
            })
        };
        others.iter().map(|&other| kind_of(after(position, other))).collect()
    }
}
