//! The mistakes of a game, each with its lines, its reason and its exercise.

use super::course::{Turn, result_of};
use super::evidence::moves_of;
use super::homework::{exercise, teaching_value};
use super::material::{EndingKind, material};
use super::report::Reviewer;
use super::{Finding, FindingKind, Goal, Review, Variation, wording};
use crate::analysis::explain::reason;
use crate::analysis::{Purpose, Reason, ReasonKind};
use crate::chess::{after, has_only_pawns};
use crate::notation::pgn::write::{self, Remark};
use crate::notation::{NamedMove, write_fen};
use crate::{Result, Wdl};
use shakmaty::{ByColor, Color, Move, Position};

/// How many plies of a line are shown.
const LINE_PLIES: usize = 8;

impl Reviewer<'_, '_> {
    pub fn mistake(&mut self, turn: &Turn) -> Result<Finding> {
        let (history, played) = (&self.course.line.positions[..=turn.ply], self.course.line.moves[turn.ply]);
        // One move needs none of the distances that make a line look natural.
        let (plies, purpose) =
            if self.evidence.is_short() { (1, Purpose::Result) } else { (LINE_PLIES, Purpose::Line) };
        let (position, had) = (&history[turn.ply], turn.before.scored().least);
        // Where only a part of the result is known, so is only the first move of a line.
        let mut proved = self.evidence.proofs_of(position).flat_map(|proof| moves_of(&proof.solution, position));
        let keeps_it = proved.find(|(_, worth)| worth.least >= had && !self.course.is_known(turn.ply));
        let start = turn.avoids_repetition.or(keeps_it.map(|(better, _)| better));
        let right = self.evidence.extend(history, start.into_iter().collect(), plies, purpose)?;
        let refutation = match turn.avoids_repetition {
            // The game itself is the refutation.
            Some(_) => self.course.line.moves[turn.ply..].iter().copied().take(plies).collect(),
            None if !self.course.is_known(turn.ply + 1) => vec![played],
            None => self.evidence.extend(history, vec![played], plies, purpose)?,
        };
        let mut finding = self.finding(wording::kind(turn), turn.ply, position.turn(), &right);
        let (numbered, NamedMove { san, uci }) = self.course.named(turn.ply);
        (finding.r#move, finding.san, finding.uci) = (Some(numbered), Some(san), Some(uci));
        finding.after = match -self.course.results[turn.ply + 1] {
            after if after.bounds() == turn.after => after,
            _ => result_of(turn.after),
        };
        finding.refutation = Variation::of(position, &refutation);
        let better = finding.best.clone().map(|better| better.san);
        finding.text = wording::comment(turn, None, better.as_deref());
        finding.reason = if self.evidence.is_short() { None } else { self.reason(turn, refutation.get(1))? };
        let finding = self.with_exercise(finding, had, &right);

        let mut variations = vec![finding.right.sans()];
        if refutation.len() > 1 && !self.course.line.moves[turn.ply..].starts_with(&refutation) {
            variations.push(finding.refutation.sans());
        }
        variations.retain(|line| !line.is_empty());
        self.remarks.push(Remark {
            ply: turn.ply + 1,
            glyph: Some(write::MISTAKE),
            comment: wording::comment(turn, finding.reason.as_ref(), better.as_deref()),
            variations,
        });
        Ok(finding)
    }

    fn reason(&mut self, turn: &Turn, refutation: Option<&Move>) -> Result<Option<Reason>> {
        if turn.avoids_repetition.is_some() {
            return Ok(Some(Reason::new(ReasonKind::Repetition, None)));
        }
        let line = self.course.line;
        let (position, next) = (&line.positions[turn.ply], &line.positions[turn.ply + 1]);
        // Each reply may take a proof of its own, so with pieces on the board only the forcing ones are tried.
        let mut replies = next.legal_moves();
        replies.retain(|reply| {
            has_only_pawns(next) || reply.is_zeroing() || Some(&*reply) == refutation || after(next, *reply).is_check()
        });
        let found = reason((position, line.moves[turn.ply]), turn.before.scored().least, &replies, &mut self.evidence);
        self.evidence.failure.take().map_or(Ok(found), Err)
    }

    /// Says how a player came to score less than the last position was worth. If he chose to, that is a mistake.
    pub fn early_end(&mut self, scored: ByColor<Option<Wdl>>, review: &mut Review) -> Result<()> {
        let (ply, positions) = (self.course.line.moves.len(), &self.course.line.positions);
        let worth = |side| self.course.bounds_for(ply, side).scored().least;
        let short =
            Color::ALL.into_iter().find_map(|side| Some((side, scored[side].filter(|&scored| scored < worth(side))?)));
        let Some((player, scored)) = short.filter(|_| self.course.is_known(ply) && !positions[ply].is_game_over())
        else {
            return Ok(());
        };
        let (deed, is_own_choice) = wording::deed(self.game, &positions[ply], (player, scored));
        let text = if self.course.is_repeated {
            wording::repeated(player)
        } else {
            wording::early_end(player, deed, worth(player))
        };
        review.contradiction = Some(text.clone());
        if self.course.is_repeated {
            return Ok(());
        } else if !is_own_choice {
            self.remarks.push(Remark { ply, comment: text, ..Remark::default() });
            return Ok(());
        }
        let kind = if scored == Wdl::Draw { FindingKind::AgreedDraw } else { FindingKind::Resigned };
        let right = self.evidence.extend(positions, Vec::new(), LINE_PLIES, Purpose::Line)?;
        let finding =
            self.with_exercise(Finding { text, ..self.finding(kind, ply, player, &right) }, worth(player), &right);
        // A variation must take the place of a move, and here there is none, so the line goes into the comment.
        let line = if right.is_empty() { String::new() } else { format!(" Best play is {}.", finding.right.text) };
        self.remarks.push(Remark { ply, comment: finding.text.clone() + &line, ..Remark::default() });
        review.mistakes.push(finding);
        Ok(())
    }

    /// Completes a finding whose player `had` a win or a draw.
    fn with_exercise(&self, mut finding: Finding, had: Wdl, right: &[Move]) -> Finding {
        let position = &self.course.line.positions[finding.ply];
        let own_move = right.first().copied().filter(|_| finding.side == position.turn().into());
        finding.teaches = teaching_value(&finding, position, own_move);
        let goal = if had == Wdl::Win { Goal::Win } else { Goal::Draw };
        Finding { exercise: exercise(&self.game.title(), self.course, &finding, (goal, right)), ..finding }
    }

    /// The parts of a finding that do not depend on whether a move was played.
    fn finding(&self, kind: FindingKind, ply: usize, player: Color, right: &[Move]) -> Finding {
        let position = &self.course.line.positions[ply];
        let result = if position.turn() == player { self.course.results[ply] } else { -self.course.results[ply] };
        Finding {
            kind,
            side: player.into(),
            ply,
            fen: write_fen(position),
            material: material(position),
            ending: EndingKind::of(position),
            r#move: None,
            san: None,
            uci: None,
            before: result,
            after: result,
            best: right.first().map(|&best| NamedMove::new(position, best)),
            text: String::new(),
            reason: None,
            teaches: 0,
            repeats: Vec::new(),
            right: Variation::of(position, right),
            refutation: Variation::of(position, &[]),
            exercise: None,
        }
    }
}
