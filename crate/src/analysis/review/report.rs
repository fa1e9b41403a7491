//! The review of a game: where its result became known, its mistakes, and its only moves.

use super::course::Course;
use super::evidence::{Evidence, moves_of};
use super::homework::merge_repeats;
use super::material::{EndingKind, material};
use super::picking::Picker;
use super::{Dossier, OnlyMove, Review, ReviewOptions, ReviewStatus, Stage, wording};
use crate::analysis::{Inquiry, Purpose};
use crate::answer::{Category, Values};
use crate::notation::pgn::write::{self, Remark};
use crate::notation::{Pgn, PgnGame};
use crate::probe::gather;
use crate::prove::Stopped;
use crate::{Result, Wdl};
use shakmaty::{ByColor, Color, Position};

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
        let scored = ByColor::new_with(|side: Color| match result {
            "1/2-1/2" => Some(Wdl::Draw),
            _ => (result == side.fold_wb("0-1", "1-0")).then_some(Wdl::Loss),
        });
        let whole = Course::of(&movetext.line, result, &mut evidence)?;
        let signal =
            whole.result_signal(scored).map(|ply| (wording::signal(&whole.named(ply).0), movetext.line.up_to(ply)));
        let course = match &signal {
            Some((_, line)) => Course::of(line, result, &mut evidence)?,
            None => whole,
        };
        let last = &course.line.positions[course.line.moves.len()];
        let has_given_up =
            ByColor::new_with(|side| scored[side].is_some_and(|scored| wording::deed(self, last, (side, scored)).1));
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
        if let Some((doubt, _)) = &signal {
            review.contradiction = Some(doubt.clone());
            reviewer.remarks.push(Remark {
                ply: movetext.line.moves.len(),
                comment: doubt.clone(),
                ..Remark::default()
            });
        }
        review.pgn = write::with_remarks(self, &movetext, &reviewer.remarks);
        Ok((review, reviewer.evidence.inquiry))
    }
}

pub struct Reviewer<'a, 'e> {
    pub game: &'a PgnGame<'a>,
    pub course: &'a Course<'a>,
    pub evidence: Evidence<'e>,
    /// A short review has none.
    picker: Option<Picker<'a>>,
    pub remarks: Vec<Remark>,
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
