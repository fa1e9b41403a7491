//! The review of a game: where its result became known, its mistakes with their lines, and its only moves.

use super::course::{Course, Turn, result_of};
use super::evidence::{Evidence, moves_of};
use super::homework::{exercise, merge_repeats, teaching_value};
use super::material::{EndingKind, material};
use super::picking::Picker;
use super::{
    Dossier, Finding, FindingKind, Goal, OnlyMove, Review, ReviewOptions, ReviewStatus, Stage, Variation, wording,
};
use crate::analysis::explain::reason;
use crate::analysis::{Inquiry, Purpose, Reason, ReasonKind};
use crate::answer::{Category, Values};
use crate::chess::{after, has_only_pawns};
use crate::notation::pgn::write::{self, Remark};
use crate::notation::{self, NamedMove, Pgn, PgnGame, write_fen};
use crate::probe::gather;
use crate::prove::Stopped;
use crate::{Result, Wdl};
use shakmaty::{ByColor, Chess, Color, Move, Position};

/// How many plies of a line are shown.
const LINE_PLIES: usize = 8;

impl Pgn {
    /// The short review of one game, counted from 0. It fails only for want of tables.
    pub fn annotate(&self, index: usize, values: &mut dyn Values, options: &ReviewOptions) -> Result<Review> {
        Ok(self.game(index)?.review(values, options, None)?.0)
    }
}

impl PgnGame<'_> {
    /// Reviews the game from the tables and from a dossier, and says which proof would add most to that. Without a
    /// dossier the review is short: it only marks each move that changed the result, and names a better one.
    ///
    /// The review is sound whether or not the inquiry is answered. To take it further, add its proof and call this
    /// again. On `Lacking` the prober has noted the pages of the whole game, so a few rounds are enough.
    pub fn review(
        &self,
        values: &mut dyn Values,
        options: &ReviewOptions,
        dossier: Option<&Dossier>,
    ) -> Result<(Review, Option<Inquiry>)> {
        let mut review = Review {
            number: self.number,
            title: self.title(),
            tags: self.tags.clone(),
            white: self.tag("White").map(String::from),
            black: self.tag("Black").map(String::from),
            result: self.result().into(),
            ..Review::default()
        };
        let movetext = match self.movetext() {
            Ok(movetext) => movetext,
            Err(error) => {
                let (summary, pgn) = (error.message.clone(), write::unchanged(self));
                return Ok((Review { summary, error: Some(error), pgn, ..review }, None));
            }
        };
        let mut evidence = Evidence::new(values, options, dossier.map(|dossier| &dossier.proofs[..]));
        let result = self.result_of(&movetext);
        let course = Course::of(&movetext.line, result, &mut evidence)?;
        let scored = ByColor::new_with(|side: Color| match result {
            "1/2-1/2" => Some(Wdl::Draw),
            _ => (result == side.fold_wb("0-1", "1-0")).then_some(Wdl::Loss),
        });
        let has_given_up = scored.map(|scored| scored.is_some_and(|scored| wording::deed(self, scored).1));
        let picker = dossier.map(|Dossier { forecast, .. }| Picker { course: &course, forecast, has_given_up });
        picker.iter().for_each(|picker| picker.inquire(&mut evidence));
        let mut reviewer = Reviewer { game: self, course: &course, evidence, picker, remarks: Vec::new() };
        (review.error, review.checked) = (movetext.error.clone(), course.checked.clone());
        reviewer.verdict(&mut review)?;
        review.mistakes = gather(course.turns.iter().map(|turn| reviewer.mistake(turn)))?;
        if reviewer.evidence.is_short() {
            review.positions.retain(|position| position.result != Category::Unknown);
        } else {
            review.mistakes = merge_repeats(std::mem::take(&mut review.mistakes), &course);
            reviewer.early_end(scored, &mut review)?;
            let only_moves = gather((0..course.line.moves.len()).rev().map(|ply| reviewer.only_move(ply)))?;
            review.only_moves = only_moves.into_iter().rev().flatten().collect();
        }
        review.pgn = write::with_remarks(self, &movetext, &reviewer.remarks);
        Ok((review, reviewer.evidence.inquiry))
    }
}

struct Reviewer<'a, 'e> {
    game: &'a PgnGame<'a>,
    course: &'a Course<'a>,
    evidence: Evidence<'e>,
    /// A short review has none.
    picker: Option<Picker<'a>>,
    remarks: Vec<Remark>,
}

impl Reviewer<'_, '_> {
    /// Fills in from where on the result is known, and what it is, or else why it is not.
    fn verdict(&mut self, review: &mut Review) -> Result<()> {
        let (course, positions) = (self.course, &self.course.line.positions);
        let Some(first) = course.known().chain(course.turns.first().map(|turn| turn.ply)).min() else {
            let last = &positions[positions.len() - 1];
            let tried = positions.iter().rev().find_map(|position| self.evidence.proofs_of(position).next());
            review.status = match tried.map(|proof| proof.solution.stopped) {
                _ if review.error.is_some() => ReviewStatus::Unreadable,
                Some(Some(Stopped::Memory)) => ReviewStatus::Memory,
                Some(Some(Stopped::TooComplex)) => ReviewStatus::TooManyMen,
                Some(_) => ReviewStatus::Time,
                None if self.picker.as_ref().is_some_and(Picker::sees_a_rout) => ReviewStatus::OneSided,
                None => ReviewStatus::TooManyMen,
            };
            let reason = wording::no_verdict(review.status, last.board().occupied().count());
            review.summary = review.error.as_ref().map_or(reason, |error| error.message.clone());
            return Ok(());
        };
        review.status = ReviewStatus::Reviewed;
        review.positions = gather((first..positions.len()).map(|ply| course.position(ply, &mut self.evidence)))?;
        review.stages = (course.known().map(|ply| (ply, &positions[ply])))
            .map(|(ply, position)| {
                let (material, ending) = (material(position), EndingKind::of(position));
                Stage { ply, material, ending, result: course.result_for_white(ply) }
            })
            .collect();
        review.stages.dedup_by(|later, earlier| later.material == earlier.material);

        // A mistake may be proved by a win on one side of it and its lack on the other, and then that win is known.
        let first = course.known().next().unwrap_or(first);
        let known = wording::known(course.result_for_white(first));
        let when = first.checked_sub(1).map_or("From the start".into(), |ply| format!("After {}", course.named(ply).0));
        review.summary = format!("{when} it is {known} ({}).", material(&positions[first]));
        if !self.evidence.is_short() {
            self.remarks.push(Remark { ply: first, comment: format!("This is {known}."), ..Remark::default() });
        }
        Ok(())
    }

    fn mistake(&mut self, turn: &Turn) -> Result<Finding> {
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
        finding.refutation = variation(position, &refutation);
        finding.text = wording::comment(turn, finding.right.moves.first().map(|better| better.san.as_str()));
        finding.reason = if self.evidence.is_short() { None } else { self.reason(turn, refutation.get(1))? };
        let finding = self.with_exercise(finding, had, &right);

        let mut variations = vec![sans(&finding.right)];
        if refutation.len() > 1 && !self.course.line.moves[turn.ply..].starts_with(&refutation) {
            variations.push(sans(&finding.refutation));
        }
        variations.retain(|line| !line.is_empty());
        self.remarks.push(Remark {
            ply: turn.ply + 1,
            glyph: Some(write::MISTAKE),
            comment: match &finding.reason {
                Some(reason) if reason.reply.is_some() => format!("{} {}", finding.text, reason.text),
                _ => finding.text.clone(),
            },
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
    fn early_end(&mut self, scored: ByColor<Option<Wdl>>, review: &mut Review) -> Result<()> {
        let (ply, positions) = (self.course.line.moves.len(), &self.course.line.positions);
        let worth = |side| self.course.bounds_for(ply, side).scored().least;
        let short =
            Color::ALL.into_iter().find_map(|side| Some((side, scored[side].filter(|&scored| scored < worth(side))?)));
        let Some((player, scored)) = short.filter(|_| self.course.is_known(ply) && !positions[ply].is_game_over())
        else {
            return Ok(());
        };
        let (deed, is_own_choice) = wording::deed(self.game, scored);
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
            right: variation(position, right),
            refutation: variation(position, &[]),
            exercise: None,
        }
    }

    /// Gives the move at this ply if it kept a win or a draw, and every other move is proved not to.
    fn only_move(&mut self, ply: usize) -> Result<Option<OnlyMove>> {
        let (line, result) = (self.course.line, self.course.results[ply]);
        let (position, played, worth) = (&line.positions[ply], line.moves[ply], result.bounds().scored().least);
        let is_kept = self.course.results[ply + 1].bounds().opposite().scored() == result.bounds().scored();
        // Nobody deserves praise for the only legal move, for taking back, or for a mate.
        let takes_back = line.moves[..ply]
            .last()
            .is_some_and(|last| (last.is_capture() || last.is_promotion()) && last.to() == played.to());
        let is_obvious = || takes_back || position.legal_moves().len() < 2 || line.positions[ply + 1].is_checkmate();
        let is_repeating = self.course.turns.iter().any(|turn| turn.avoids_repetition.is_some() && turn.ply < ply);
        if worth == Wdl::Loss || result == Category::SyzygyWin || !is_kept || is_repeating || is_obvious() {
            return Ok(None);
        }
        // The proof of the result may already show a second good move, which saves solving all the others.
        let mut proved = self.evidence.proofs_of(position).flat_map(|proof| moves_of(&proof.solution, position));
        let is_worth_solving = self.picker.as_ref().is_some_and(|picker| picker.is_worth_solving(ply))
            && (!self.evidence.has_failed_at_all_moves()
                || self.evidence.proofs_of(position).any(|proof| proof.inquiry.purpose == Purpose::AllMoves));
        if proved.any(|(other, bounds)| other != played && bounds.least >= worth)
            || (!is_worth_solving && self.evidence.result_in_tables(position)? == Category::Unknown)
        {
            return Ok(None);
        }
        let solution = self.evidence.solution(position, Purpose::AllMoves, &[])?;
        let moves = solution.map_or(Vec::new(), |solution| moves_of(&solution, position));
        if moves.is_empty() || moves.iter().any(|(other, bounds)| *other != played && bounds.most >= worth) {
            return Ok(None);
        }
        let text = wording::only_move(result);
        self.remarks.push(Remark {
            ply: ply + 1,
            glyph: Some(write::GOOD_MOVE),
            comment: text.clone(),
            ..Remark::default()
        });
        Ok(Some(OnlyMove { ply, side: position.turn().into(), r#move: self.course.named(ply).0, text }))
    }
}

fn variation(start: &Chess, line: &[Move]) -> Variation {
    let (mut position, mut moves, mut words) = (start.clone(), Vec::new(), Vec::new());
    for &play in line {
        let name = NamedMove::new(&position, play);
        let has_number = moves.is_empty() || position.turn() == Color::White;
        words.push(if has_number { notation::numbered(notation::ply(&position), &name.san) } else { name.san.clone() });
        moves.push(name);
        position.play_unchecked(play);
    }
    Variation { moves, text: words.join(" ") }
}

fn sans(line: &Variation) -> Vec<String> {
    line.moves.iter().map(|name| name.san.clone()).collect()
}
