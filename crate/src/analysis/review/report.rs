//! The review of a game: where its result became known, its mistakes with their lines, and its only moves.

use super::course::{Course, Turn};
use super::evidence::{Evidence, half_points, moves_of};
use super::material::{EndingKind, material};
use super::{Exercise, Finding, FindingKind, OnlyMove, Review, ReviewOptions, ReviewStatus, Stage, Variation, wording};
use crate::Result;
use crate::analysis::{Inquiry, Proof, Purpose};
use crate::answer::{Category, Values};
use crate::chess::after;
use crate::notation::pgn::write::{self, Remark};
use crate::notation::{self, NamedMove, Pgn, PgnGame, write_fen};
use crate::probe::gather;
use crate::prove::Stopped;
use shakmaty::{Chess, Color, Move, Position};

/// How many plies of a line are shown.
const LINE_PLIES: usize = 8;

impl Pgn {
    /// The short review of one game, counted from 0. It fails only for want of tables.
    pub fn annotate(&self, index: usize, values: &mut dyn Values, options: &ReviewOptions) -> Result<Review> {
        Ok(self.game(index)?.review(values, options, None)?.0)
    }
}

impl PgnGame<'_> {
    /// Reviews the game from the tables and from these proofs, and says which proof would add most to that. Without a
    /// list of proofs the review is short: it only marks each move that changed the result, and names a better one.
    ///
    /// The review is sound whether or not the inquiry is answered. To take it further, add its proof and call this
    /// again. On `Lacking` the prober has noted the pages of the whole game, so a few rounds are enough.
    pub fn review(
        &self,
        values: &mut dyn Values,
        options: &ReviewOptions,
        proofs: Option<&[Proof]>,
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
        let mut evidence = Evidence::new(values, options, proofs);
        let result = self.result_of(&movetext);
        let course = Course::of(&movetext.line, result, &mut evidence)?;
        let mut reviewer =
            Reviewer { game: self, course: &course, evidence, is_short: proofs.is_none(), remarks: Vec::new() };
        review.error = movetext.error.clone();
        reviewer.verdict(&mut review)?;
        review.mistakes = gather(course.turns.iter().map(|turn| reviewer.mistake(turn)))?;
        if reviewer.is_short {
            review.positions.retain(|position| position.result != Category::Unknown);
        } else {
            review.mistakes.extend(reviewer.early_end(result)?);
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
    is_short: bool,
    remarks: Vec<Remark>,
}

impl Reviewer<'_, '_> {
    /// Fills in from where on the result is known, and what it is, or else why it is not.
    fn verdict(&mut self, review: &mut Review) -> Result<()> {
        let (course, positions) = (self.course, &self.course.line.positions);
        let Some(first) = course.known().next() else {
            let last = &positions[positions.len() - 1];
            review.status = match self.evidence.known_proof(last, Purpose::Result).and_then(|proof| proof.stopped) {
                _ if review.error.is_some() => ReviewStatus::Unreadable,
                Some(Stopped::Time) => ReviewStatus::Time,
                Some(Stopped::Memory) => ReviewStatus::Memory,
                _ => ReviewStatus::TooManyMen,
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

        let known = wording::known(course.result_for_white(first));
        let when = first.checked_sub(1).map_or("From the start".into(), |ply| format!("After {}", course.named(ply).0));
        review.summary = format!("{when} it is {known} ({}).", material(&positions[first]));
        if !self.is_short {
            self.remarks.push(Remark { ply: first, comment: format!("This is {known}."), ..Remark::default() });
        }
        Ok(())
    }

    fn mistake(&mut self, turn: &Turn) -> Result<Finding> {
        let (history, played) = (&self.course.line.positions[..=turn.ply], self.course.line.moves[turn.ply]);
        // One move needs none of the distances that make a line look natural.
        let (plies, purpose) = if self.is_short { (1, Purpose::Result) } else { (LINE_PLIES, Purpose::Line) };
        let right = self.evidence.extend(history, turn.avoids_repetition.into_iter().collect(), plies, purpose)?;
        let refutation = match turn.avoids_repetition {
            // The game itself is the refutation.
            Some(_) => self.course.line.moves[turn.ply..].iter().copied().take(plies).collect(),
            None => self.evidence.extend(history, vec![played], plies, purpose)?,
        };
        let mut finding = self.finding(wording::kind(turn), turn.ply, history[turn.ply].turn(), &right);
        let (numbered, NamedMove { san, uci }) = self.course.named(turn.ply);
        (finding.r#move, finding.san, finding.uci) = (Some(numbered), Some(san), Some(uci));
        (finding.before, finding.after) = (turn.before, turn.after);
        finding.refutation = variation(&history[turn.ply], &refutation);
        finding.text = wording::comment(turn, finding.right.moves.first().map(|better| better.san.as_str()));

        let mut variations = vec![sans(&finding.right)];
        if refutation.len() > 1 && !self.course.line.moves[turn.ply..].starts_with(&refutation) {
            variations.push(sans(&finding.refutation));
        }
        variations.retain(|line| !line.is_empty());
        self.remarks.push(Remark {
            ply: turn.ply + 1,
            glyph: Some(write::MISTAKE),
            comment: finding.text.clone(),
            variations,
        });
        Ok(finding)
    }

    /// Finds out whether a player scored less than the last position was worth.
    fn early_end(&mut self, result: &str) -> Result<Option<Finding>> {
        let (ply, positions) = (self.course.line.moves.len(), &self.course.line.positions);
        let for_white = self.course.result_for_white(ply);
        let (kind, player, scored) = match result {
            _ if positions[ply].is_game_over() || self.course.is_repeated => return Ok(None),
            "1-0" | "0-1" => (FindingKind::Resigned, Color::from_white(result == "0-1"), 0),
            "1/2-1/2" => (FindingKind::AgreedDraw, Color::from_white(for_white.is_winning()), 1),
            _ => return Ok(None),
        };
        let worth = player.fold_wb(for_white, -for_white);
        let text = wording::early_end(self.game, kind, player, worth)
            .filter(|_| *half_points(worth.bounds()).start() > scored);
        let Some(text) = text else { return Ok(None) };
        let right = self.evidence.extend(positions, Vec::new(), LINE_PLIES, Purpose::Line)?;
        let finding = Finding { text, ..self.finding(kind, ply, player, &right) };
        // A variation must take the place of a move, and here there is none, so the line goes into the comment.
        let line = if right.is_empty() { String::new() } else { format!(" Best play is {}.", finding.right.text) };
        self.remarks.push(Remark { ply, comment: finding.text.clone() + &line, ..Remark::default() });
        Ok(Some(finding))
    }

    /// The parts of a finding that do not depend on whether a move was played.
    fn finding(&self, kind: FindingKind, ply: usize, player: Color, right: &[Move]) -> Finding {
        let position = &self.course.line.positions[ply];
        let (start, solution) = match right {
            [reply, rest @ ..] if position.turn() != player => (after(position, *reply), rest),
            _ => (position.clone(), right),
        };
        let exercise = (!solution.is_empty()).then(|| {
            let title = format!("{}, move {}", self.game.title(), start.fullmoves());
            let solution = sans(&variation(&start, solution));
            let pgn =
                write::new_game(&title, &start, &solution.iter().map(String::as_str).collect::<Vec<_>>(), "", "*");
            Exercise { title, fen: write_fen(&start), pgn: pgn + "\n" }
        });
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
            right: variation(position, right),
            refutation: variation(position, &[]),
            exercise,
        }
    }

    /// Gives the move at this ply if it kept a win or a draw, and every other move is proved not to.
    fn only_move(&mut self, ply: usize) -> Result<Option<OnlyMove>> {
        let (line, result) = (self.course.line, self.course.results[ply]);
        let (position, played, worth) = (&line.positions[ply], line.moves[ply], *half_points(result.bounds()).start());
        let is_kept = half_points(self.course.results[ply + 1].bounds().opposite()) == half_points(result.bounds());
        // Nobody deserves praise for the only legal move, for taking back, or for a mate.
        let takes_back = line.moves[..ply]
            .last()
            .is_some_and(|last| (last.is_capture() || last.is_promotion()) && last.to() == played.to());
        let is_obvious = || takes_back || position.legal_moves().len() < 2 || line.positions[ply + 1].is_checkmate();
        let is_repeating = self.course.turns.iter().any(|turn| turn.avoids_repetition.is_some() && turn.ply < ply);
        if worth == 0 || result == Category::SyzygyWin || !is_kept || is_repeating || is_obvious() {
            return Ok(None);
        }
        // The proof of the result may already show a second good move, which saves solving all the others.
        let proved =
            self.evidence.known_proof(position, Purpose::Result).map_or(Vec::new(), |proof| moves_of(proof, position));
        if proved.iter().any(|(other, points)| *other != played && *points.start() >= worth) {
            return Ok(None);
        }
        let solution = self.evidence.solution(position, Purpose::AllMoves, &[])?;
        let moves = solution.map_or(Vec::new(), |solution| moves_of(&solution, position));
        if moves.is_empty() || moves.iter().any(|(other, points)| *other != played && *points.end() >= worth) {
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
