//! The grades that a game gives the positions of any row.

use shakmaty::{ByColor, Color, Square};

use super::guess::guess;
use super::hope::{FAILED, Hope};
use super::remembered::is_shared;
use super::sources::{Found, Routes, Source, Way};
use crate::chess::{FIFTY_MOVES, MoveKind, Placement, Symmetry};
use crate::rows::{
    BEST, ByGrade, EMPTY, Grade, King, Layers, Move, Row, both, contains, each_capture, either, except, legal,
    legal_with_king_on, without_move,
};
use crate::{Metric, Result};

impl Routes<'_> {
    /// Gives out the legal positions of a row, by their grade for the side to move.
    pub fn grades(&mut self, row: &Placement, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        let found = self.find(row, turn, way);
        self.grades_from(&found, row, turn, way, receive)
    }

    fn grades_from(&mut self, found: &Found, row: &Placement, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        let handicaps = &self.sources.game.horizon.handicaps;
        // The side that has just moved has lost if its king has left its range.
        let outside = handicaps.king_out_of_range(!turn);
        let by_range = outside.as_ref().map(|outside| (outside, BEST));
        if let Some(settled) = found.settled {
            let (game, mut rest) = (self.sources.game, legal(row, turn));
            for (grade, positions) in settled.grades(found.at, turn, game.solved(&found.slice).is_none()) {
                receive(game.goal.provers_grade(turn, grade), &positions);
                rest = except(&rest, &positions);
            }
            return self.read(found, row, turn, way, &mut |grade, positions| receive(grade, &both(positions, &rest)));
        }
        let Some((decided, grade)) = by_range.or_else(|| handicaps.avoided_in(row, turn, None)) else {
            return self.read(found, row, turn, way, receive);
        };
        receive(grade, &both(&legal(row, turn), decided));
        self.read(found, row, turn, way, &mut |grade, positions| receive(grade, &except(positions, decided)))
    }

    /// The prover's grade in one legal position.
    pub fn grade(&mut self, row: &Placement, turn: Color, kings: ByColor<Square>, way: Way) -> Result<Grade> {
        let mut found = 0;
        self.grades(row, turn, way, &mut |grade, positions| {
            found = if contains(positions, kings) { grade } else { found }
        })?;
        Ok(self.sources.game.goal.provers_grade(turn, found))
    }

    /// The same as [`grades`](Routes::grades), after `turn` has played a move.
    pub fn grades_after(&mut self, played: &Move, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        match &self.remembered {
            Some(remembered) if is_shared(played) => {
                let key = (played.to, !turn, way.looks_ahead);
                if let Some(graded) = remembered.get(&key) {
                    graded.iter().for_each(|(grade, positions)| receive(*grade, positions));
                    return Ok(());
                }
                let mut graded = Vec::with_capacity(2);
                self.grades(&played.to, !turn, way, &mut |grade, positions| {
                    receive(grade, positions);
                    graded.push((grade, *positions));
                })?;
                self.remembered.get_or_insert_default().insert(key, graded);
                Ok(())
            }
            _ if played.can_be_taken_en_passant() => self.grades_with_en_passant(played, turn, way, receive),
            _ => self.grades(&played.to, !turn, way, receive),
        }
    }

    /// Rows know nothing of en passant, so the right to it is settled here.
    fn grades_with_en_passant(&mut self, played: &Move, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        let mut best = Layers::default();
        for reply in &played.en_passant_replies() {
            self.offer(reply, !turn, Way { from: None, ..way }, &mut best)?;
        }
        // Where the capture is the only move it is forced: the stalemate in the row is not on offer.
        let legal = legal(&played.to, !turn);
        let without_right = best.best(&legal, &mut |_, _| {});
        let with_right = except(&legal, &without_right);
        let forced = without_move(&played.to, !turn, &with_right);
        let (game, passed) = (self.sources.game, played.double_step.map(|pawn| pawn.square()));
        let avoided = |passed| game.horizon.handicaps.avoided_in(&played.to, !turn, passed);
        // With the right it is another position than without, and each of the two may be avoided by itself. Where only
        // the one without is, the row has lost the value of the other, and the prover cannot count on it.
        let hidden = avoided(None).map_or(EMPTY, |(positions, _)| both(positions, &with_right));
        best.offer(game.goal.provers_grade(!turn, FAILED), &hidden);
        let unread = either(&forced, &hidden);
        self.grades(&played.to, !turn, way, &mut |grade, positions| best.offer(grade, &except(positions, &unread)))?;
        match avoided(passed.and_then(|pawn| pawn.offset(turn.fold_wb(-8, 8)))) {
            Some((decided, grade)) => {
                receive(grade, decided);
                best.best(&except(&legal, decided), receive)
            }
            None => best.best(&legal, receive),
        };
        Ok(())
    }

    /// Offers to the positions before a move of `turn` the grades that it leads to.
    pub fn offer(&mut self, played: &Move, turn: Color, way: Way, best: &mut Layers) -> Result<()> {
        let offer = |best: &mut Layers, grade, after: &Row| best.offer_before(BEST - grade, played, turn, after);
        if (self.remembered.is_some() && is_shared(played)) || played.can_be_taken_en_passant() {
            return self.grades_after(played, turn, way, &mut |grade, after| offer(best, grade, after));
        }
        let found = self.find(&played.to, !turn, way);
        if found.settled.is_none()
            && (!self.may_count(&found, turn, best) || self.offer_kings_capture((played, &found), turn, best))
        {
            return Ok(());
        }
        self.grades_from(&found, &played.to, !turn, way, &mut |grade, after| offer(best, grade, after))
    }

    /// Whether a move of `turn` into this row may be worth anything. Most moves of a side that is losing are not.
    #[inline]
    fn may_count(&self, found: &Found, turn: Color, best: &Layers) -> bool {
        let goal = self.sources.game.goal;
        let counts = |provers_grade| best.counts(goal.provers_grade(turn, provers_grade));
        match found.source {
            // The source does not know of the positions that a handicap decides.
            _ if self.sources.game.horizon.handicaps.decide_single_positions() => true,
            Source::Settled(grade) => counts(grade),
            Source::Solved(solved, worth) => solved
                .grades_in(solved.find(found.at.0, found.at.1).0, !turn)
                .any(|grade| counts(worth[usize::from(goal.provers_grade(!turn, grade))])),
            Source::Unsolved(..) if turn == goal.prover => counts(Hope::HIGHEST.grade()),
            Source::PastHorizon if turn == goal.prover => counts(FAILED),
            _ => true,
        }
    }

    /// Half of all exits are captures by a king, and those lead to only 64 positions of a row. This reads just those,
    /// and says whether it could.
    fn offer_kings_capture(&self, (played, found): (&Move, &Found), turn: Color, best: &mut Layers) -> bool {
        let (game, King::LandsOn(square), MoveKind::Capture) = (self.sources.game, played.king, played.kind) else {
            return false;
        };
        let others = legal_with_king_on(&played.to, !turn, square);
        if game.horizon.handicaps.decide_single_positions() {
            return false;
        } else if others == 0 {
            return true;
        }
        let mut offer = |provers_grade, others| {
            let kings = ByColor::new_with(|color| if color == turn { played.kings[turn].0 } else { others });
            best.offer_with_kings(game.goal.provers_grade(turn, provers_grade), kings);
        };
        match found.source {
            Source::Settled(grade) => offer(grade, others),
            Source::Solved(solved, worth) => {
                let (number, Symmetry::IDENTITY) = solved.find(found.at.0, found.at.1) else { return false };
                solved.grades_with_king_on(number, !turn, (square.into(), others), |grade, others| {
                    offer(worth[usize::from(game.goal.provers_grade(!turn, grade))], others);
                });
            }
            _ => return false,
        }
        true
    }

    /// Calls `play` with the captures that a guess looks at. They are what a count of material is most wrong about.
    pub fn each_guessed_capture(
        &mut self,
        found: &Found,
        (row, turn, way): (&Placement, Color, Way),
        play: Play<Self>,
    ) -> Result<()> {
        let game = self.sources.game;
        let is_guessed = match found.source {
            Source::Unsolved(..) if game.is_guided => true,
            Source::Unsolved(..) | Source::PastHorizon => turn == game.goal.prover,
            _ => false,
        };
        let mut result = Ok(());
        if is_guessed && way.looks_ahead {
            each_capture(row, turn, |victim| !victim.kind().is_pawn(), &mut |played| {
                if result.is_ok() {
                    result = play(self, played);
                }
            });
        }
        result
    }

    fn read(&mut self, found: &Found, row: &Placement, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        let goal = self.sources.game.goal;
        let for_mover = |grade| goal.provers_grade(turn, grade);
        match found.source {
            Source::Settled(grade) => receive(for_mover(grade), &legal(row, turn)),
            Source::Table => self.read_table(row, turn, way, receive)?,
            Source::Solved(solved, worth) => solved.grades(found.at, row, turn, &mut |grade, positions| {
                receive(for_mover(worth[usize::from(for_mover(grade))]), positions);
            }),
            Source::Unsolved(..) | Source::PastHorizon => {
                let legal = legal(row, turn);
                let mut best = Layers::default();
                self.each_guessed_capture(found, (row, turn, way), &mut |routes, capture| {
                    routes.offer(capture, turn, Way::LOOKING_NO_FURTHER, &mut best)
                })?;
                let has_captures = !best.is_empty();
                let mut give = |grade, positions: &Row| match has_captures {
                    true => best.offer(for_mover(grade), positions),
                    false => receive(for_mover(grade), positions),
                };
                match found.source {
                    Source::Unsolved(hope, doubt) if self.sources.game.is_guided => {
                        guess(goal.prover, (row, turn, &legal), hope, &mut |hope, positions| {
                            give(hope.lowered(doubt).grade(), positions)
                        });
                    }
                    _ => give(FAILED, &legal),
                }
                if has_captures {
                    best.best(&legal, receive);
                }
            }
        }
        Ok(())
    }

    fn read_table(&self, row: &Placement, turn: Color, way: Way, receive: ByGrade) -> Result<()> {
        let goal = self.sources.game.goal;
        let (stored, metric) = self.sources.read_table(row, turn, way)?;
        let (mut wins, grade) = if turn == goal.attacker() { (stored.won(), BEST) } else { (stored.lost(), 0) };
        if goal.is_timed() {
            wins = except(&wins, &stored.at_least(if metric == Metric::Wdl { 1 } else { FIFTY_MOVES + 1 }));
        }
        receive(grade, &wins);
        receive(BEST - grade, &except(&stored.legal(), &wins));
        Ok(())
    }
}

/// Is called with one move after another, until it fails.
pub type Play<'a, R> = &'a mut dyn FnMut(&mut R, &Move) -> Result<()>;
