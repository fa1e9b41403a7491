//! Finds the slices that the work on a row is waiting for.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use shakmaty::Color;

use super::sources::{Routes, Source, Way};
use crate::Result;
use crate::chess::{MoveKind, Placement, Symmetry};
use crate::rows::{EMPTY, Grade, Layers, Move, Row, WordsOfRow, both, either, except, live_words, squares, turned};
use crate::slices::SliceId;
use crate::solver::Spot;

/// A slice that is to be visited, and why.
pub struct Wanted {
    pub slice: SliceId,
    /// The positions whose value is waited for. Their rows are given by their index in the slice's shape.
    pub spots: Vec<Spot>,
    /// Whether it is wanted as a whole, because a slice before it cannot do without it.
    pub is_whole: bool,
}

/// Collects what is wanted.
pub struct Wishes {
    /// The prover's grades of the guesses that the play is followed through.
    pub followed: RangeInclusive<Grade>,
    pub wanted: Vec<Wanted>,
}

impl Wishes {
    pub fn new(followed: RangeInclusive<Grade>) -> Wishes {
        Wishes { followed, wanted: Vec::new() }
    }

    fn of(&mut self, slice: SliceId) -> &mut Wanted {
        let place = self.wanted.iter().position(|wanted| wanted.slice == slice).unwrap_or_else(|| {
            self.wanted.push(Wanted { slice, spots: Vec::new(), is_whole: false });
            self.wanted.len() - 1
        });
        &mut self.wanted[place]
    }
}

impl Routes<'_> {
    /// Plays the exits from these positions that lead to a guess that is followed, and wants the positions after them.
    /// The prover plays only one of them.
    pub fn follow_exits(
        &mut self,
        (row, turn, positions): (&Placement, Color, &Row),
        wishes: &mut Wishes,
    ) -> Result<()> {
        if turn != self.sources.game.goal.prover {
            return self.each_exit(row, turn, &mut |routes, played| {
                routes.follow(played, turn, positions, Way::after(row, turn, played), wishes).map(drop)
            });
        }
        // The proof stays small with slices that it has already, then with captures, then with the foremost pawn.
        let (mut exits, goal) = (Vec::new(), self.sources.game.goal);
        let mut offered = Layers::default();
        self.each_exit(row, turn, &mut |routes, played| {
            if !played.played_in(positions, turn).is_blank() {
                let way = Way::after(row, turn, played);
                let is_new = matches!(routes.find(&played.to, !turn, way).source, Source::Unsolved(..));
                let rank = played.moved.map(|man| turn.relative_rank(man.square().rank()));
                exits.push(((is_new, played.kind != MoveKind::Capture, Reverse(rank)), *played));
                if wishes.followed.len() > 1 {
                    routes.offer(played, turn, way, &mut offered)?;
                }
            }
            Ok(())
        })?;
        exits.sort_by_key(|exit| exit.0);
        let (followed, mut best) = (wishes.followed.clone(), Vec::new());
        match followed.len() {
            1 => best.push((*followed.start(), *positions)),
            _ => {
                _ = offered
                    .best(positions, &mut |grade, positions| best.push((goal.provers_grade(turn, grade), *positions)))
            }
        }
        for (grade, mut rest) in best.into_iter().filter(|(grade, _)| followed.contains(grade)) {
            wishes.followed = grade..=grade;
            for (_, played) in &exits {
                rest = except(&rest, &self.follow(played, turn, &rest, Way::after(row, turn, played), wishes)?);
            }
        }
        wishes.followed = followed;
        Ok(())
    }

    /// Plays a move from those of these positions in which it leads to a guess that is followed, and wants the
    /// positions after it. It returns the positions in which it was played.
    fn follow(&mut self, played: &Move, turn: Color, positions: &Row, way: Way, wishes: &mut Wishes) -> Result<Row> {
        let (goal, reached) = (self.sources.game.goal, played.played_in(positions, turn));
        let (mut before, mut after) = (EMPTY, EMPTY);
        if !reached.is_blank() {
            self.grades_after(played, turn, way, &mut |grade, positions| {
                if wishes.followed.contains(&goal.provers_grade(!turn, grade)) {
                    after = either(&after, &both(positions, &reached));
                }
            })?;
        }
        if !after.is_blank() {
            self.want((&played.to, !turn, &after), way, wishes)?;
            for reply in played.en_passant_replies() {
                self.follow(&reply, !turn, &after, Way { from: None, ..way }, wishes)?;
            }
            played.add_positions_before(&after, turn, &mut before);
        }
        Ok(before)
    }

    /// Wants these positions, which rest on a guess, in the slice that can settle them.
    pub fn want(
        &mut self,
        (row, turn, positions): (&Placement, Color, &Row),
        way: Way,
        wishes: &mut Wishes,
    ) -> Result<()> {
        let (mut rest, found) = (*positions, self.find(row, turn, way));
        // Where the guess comes from a capture, it is the smaller slice after that capture which matters.
        self.each_guessed_capture(&found, (row, turn, way), &mut |routes, capture| {
            rest = except(&rest, &routes.follow(capture, turn, &rest, Way::LOOKING_NO_FURTHER, wishes)?);
            Ok(())
        })?;
        if matches!(found.source, Source::Solved(..) | Source::Unsolved(..)) && !rest.is_blank() {
            let (index, symmetry) = found.at;
            let rest = if symmetry == Symmetry::IDENTITY { rest } else { turned(&rest, symmetry) };
            let spot = |word: usize| Spot { number: index as u32, turn, word: word as u8, positions: rest[word] };
            wishes.of(found.slice).spots.extend(squares(live_words(&rest)).map(spot));
        }
        Ok(())
    }

    /// Wants as a whole the slices that a solve of this row from the bottom up waits for.
    pub fn want_exits(&mut self, row: &Placement, turn: Color, wishes: &mut Wishes) -> Result<()> {
        let game = self.sources.game;
        self.each_exit(row, turn, &mut |routes, played| {
            let way = Way::after(row, turn, played);
            if game.waits_for(row, turn, played, || routes.find(&played.to, !turn, way).slice) {
                routes.want_slice(&played.to, !turn, way, wishes)?;
                for reply in played.en_passant_replies() {
                    routes.want_slice(&reply.to, turn, Way { from: None, ..way }, wishes)?;
                }
            }
            Ok(())
        })
    }

    /// Wants the slice of this row as a whole, unless it is solved.
    pub fn want_slice(&mut self, row: &Placement, turn: Color, way: Way, wishes: &mut Wishes) -> Result<()> {
        let found = self.find(row, turn, way);
        match found.source {
            Source::Unsolved(..) => wishes.of(found.slice).is_whole = true,
            Source::Solved(solved, _)
                if self.sources.game.must_solve_again(&found.slice) || self.sources.lacks_distances(solved, way) =>
            {
                wishes.of(found.slice).is_whole = true;
            }
            Source::PastHorizon => self.each_guessed_capture(&found, (row, turn, way), &mut |routes, capture| {
                routes.want_slice(&capture.to, !turn, Way::LOOKING_NO_FURTHER, wishes)
            })?,
            _ => {}
        }
        Ok(())
    }
}
