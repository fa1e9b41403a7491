//! One pass over a study with the proofs that there are so far.
//!
//! All of it comes down to one question: does this move meet the aim, without the play reaching certain positions of the
//! main line? With no such positions, that says whether the move works. With the whole line, it says whether the move is
//! a second solution. With the line so far, it says whether the move is more than a waste of time.

use shakmaty::{Chess, Color, Move, Position};

use super::mates::Mates;
use super::{Aim, Alternative, AlternativeKind, Refutation, Study, StudyMove, StudyReport};
use crate::analysis::{Inquiry, Proof, Purpose};
use crate::answer::{Solution, Values, uci};
use crate::chess::after;
use crate::notation::{self, NamedMove, write_fen};
use crate::prove::{Avoided, Bounds};
use crate::{Ending, Result, Wdl};

struct Check<'a> {
    study: &'a Study,
    proofs: &'a [Proof],
    open: Vec<Inquiry>,
    mates: Mates<'a>,
    side: Color,
    aim: Aim,
}

pub fn report(study: &Study, values: &mut dyn Values, proofs: &[Proof]) -> Result<(StudyReport, Vec<Inquiry>)> {
    let (mates, start) = (Mates::new(values, study.rule50), &study.line.positions[0]);
    let mut check = Check { study, proofs, open: Vec::new(), mates, side: Color::White, aim: Aim::Draw };
    check.find_side_and_aim()?;
    let mut report = StudyReport::new(study.title.clone(), write_fen(start), check.aim, check.side.into());
    // Any other inquiry would be in vain while it is open whose study this is.
    if check.open.is_empty() {
        check.follow_line(&mut report)?;
    } else {
        (report.holds, report.unchecked_plies) = (None, study.line.moves.len());
    }
    let covered = study.line.positions.iter().find(|position| Ending::of(position).is_ok());
    if let Some(position) = covered.filter(|_| check.mates.is_exhausted()) {
        check.ask(Inquiry::new(position, Purpose::Distances));
    }
    report.conclude(study.mate_in);
    Ok((report, check.open))
}

impl Aim {
    /// The results that decide whether the aim is met.
    fn range(self) -> Bounds {
        let (least, most) = if self == Aim::Win { (Wdl::Draw, Wdl::Win) } else { (Wdl::Loss, Wdl::Draw) };
        Bounds { least, most }
    }

    fn is_met(self, bounds: Bounds) -> Option<bool> {
        let meets = |result| if self == Aim::Win { result == Wdl::Win } else { result != Wdl::Loss };
        Some(meets(bounds.least)).filter(|&least| least == meets(bounds.most))
    }
}

impl<'a> Check<'a> {
    fn ask(&mut self, inquiry: Inquiry) -> Option<&'a Solution> {
        let proof = self.proofs.iter().find(|proof| proof.inquiry == inquiry);
        if proof.is_none() && !self.open.contains(&inquiry) {
            self.open.push(inquiry);
        }
        proof.map(|proof| &proof.solution)
    }

    fn plies_of(&self, side: Color) -> Vec<usize> {
        (0..self.study.line.moves.len()).filter(|&ply| self.study.line.positions[ply].turn() == side).collect()
    }

    /// Works out what the study does not say. By custom it is White's, even if Black moves first. It is Black's if Black
    /// moves first and wins, or if it is a draw in which only Black ever has a move that loses.
    fn find_side_and_aim(&mut self) -> Result<()> {
        let (study, start) = (self.study, &self.study.line.positions[0]);
        // The one who mates in a problem is the one who moves first.
        let side = study.side.or(Some(start.turn()).filter(|turn| turn.is_white() || study.mate_in.is_some()));
        let (Some(side), Some(aim)) = (side, study.aim) else {
            let bounds = self.ask(Inquiry::new(start, Purpose::Result)).map_or(Bounds::WIDEST, Solution::bounds);
            let side = match (side, bounds.least, study.aim) {
                (Some(side), ..) => side,
                (_, Wdl::Win, aim) => Color::from_black(aim != Some(Aim::Draw)),
                (_, Wdl::Loss, _) | (_, _, Some(Aim::Win)) => Color::White,
                _ => Color::from_black(self.can_lose(Color::Black)? && !self.can_lose(Color::White)?),
            };
            let most = if start.turn() == side { bounds.most } else { -bounds.least };
            (self.side, self.aim) = (side, study.aim.unwrap_or(if most == Wdl::Win { Aim::Win } else { Aim::Draw }));
            return Ok(());
        };
        (self.side, self.aim) = (side, aim);
        Ok(())
    }

    fn can_lose(&mut self, side: Color) -> Result<bool> {
        (self.side, self.aim) = (side, Aim::Draw);
        let mut can_lose = false;
        for ply in self.plies_of(side) {
            can_lose |= self.succeed(ply, &self.study.line.positions[ply].legal_moves(), &[])?.contains(&Some(false));
        }
        Ok(can_lose)
    }

    fn follow_line(&mut self, report: &mut StudyReport) -> Result<()> {
        if self.study.line.positions[0].turn() != self.side {
            let (holds, refutation) = self.defence(0)?;
            (report.holds, report.refutation) = (holds, Some(refutation).filter(|_| holds == Some(false)));
        }
        for ply in self.plies_of(self.side) {
            if report.refutation.is_some() {
                break;
            }
            let step = self.step(ply)?;
            match step.works {
                Some(true) => {}
                Some(false) => (report.holds, report.refutation) = (Some(false), Some(self.defence(ply + 1)?.1)),
                None => (report.holds, report.unchecked_plies) = (None, ply + 1),
            }
            report.moves.push(step);
        }
        Ok(())
    }

    /// Whether the solver meets the aim after each of these moves at this ply, with none of the `avoided` positions.
    fn succeed(&mut self, ply: usize, moves: &[Move], avoided: &[Chess]) -> Result<Vec<Option<bool>>> {
        let (position, to_avoid) = (&self.study.line.positions[ply], Avoided::new(self.side, avoided));
        let reached: Vec<_> = moves.iter().map(|&played| after(position, played)).collect();
        if let Some(moves) = self.study.mate_in {
            // The last ply at which a mate is in time is 2n - 1, or one later if the defender moves first.
            let last = moves.saturating_mul(2) - u32::from(self.study.line.positions[0].turn() == self.side);
            let Some(plies) = last.checked_sub(ply as u32 + 1) else { return Ok(vec![Some(false); reached.len()]) };
            return self.mates.within(&reached, self.side, plies, Some(&to_avoid).filter(|_| !avoided.is_empty()));
        }
        // Only moves that work are asked about with positions to avoid, so one that can reach none of them succeeds.
        let is_clear = |next: &Chess| !avoided.is_empty() && to_avoid.are_out_of_reach(next);
        let asked: Vec<_> =
            moves.iter().zip(&reached).filter(|(_, next)| !is_clear(next)).map(|(&played, _)| uci(played)).collect();
        let (within, avoid) = (self.aim.range(), avoided.iter().map(write_fen).collect());
        let solution = match asked.is_empty() {
            true => None,
            false => {
                self.ask(Inquiry { moves: Some(asked), within, avoid, ..Inquiry::new(position, Purpose::AllMoves) })
            }
        };
        let is_met = |played| self.aim.is_met(solution?.of_move(&uci(played))?.bounds());
        Ok(moves
            .iter()
            .zip(&reached)
            .map(|(&played, next)| if is_clear(next) { Some(true) } else { is_met(played) })
            .collect())
    }

    /// Whether the aim holds at a ply at which the defender is to move, and if not, the move that refutes it.
    fn defence(&mut self, ply: usize) -> Result<(Option<bool>, Refutation)> {
        let position = &self.study.line.positions[ply];
        let replies = position.legal_moves();
        let (holds, defence) = if self.study.mate_in.is_some() {
            let holds = self.succeed(ply, &replies, &[])?;
            let defence = holds.iter().position(|&holds| holds == Some(false)).map(|index| replies[index]);
            let is_open = defence.is_none() && holds.contains(&None);
            ((!is_open).then(|| defence.is_none()), defence.map(|reply| NamedMove::new(position, reply)))
        } else {
            let solution =
                self.ask(Inquiry { within: self.aim.range().opposite(), ..Inquiry::new(position, Purpose::Result) });
            let holds = |bounds: Bounds| self.aim.is_met(bounds.opposite());
            let best =
                solution.and_then(|solution| solution.moves.first()).filter(|best| holds(best.bounds()) == Some(false));
            let defence = best.map(|best| NamedMove { san: best.san.clone(), uci: best.uci.clone() });
            (solution.and_then(|solution| holds(solution.bounds())), defence)
        };
        Ok((holds, Refutation { ply, fen: write_fen(position), defence }))
    }

    fn step(&mut self, ply: usize) -> Result<StudyMove> {
        let (position, played) = (&self.study.line.positions[ply], self.study.line.moves[ply]);
        let legal = position.legal_moves();
        let results: Vec<_> = legal.iter().copied().zip(self.succeed(ply, &legal, &[])?).collect();
        let others = |works| {
            results.iter().filter(move |&&(other, result)| other != played && result == works).map(|&(other, _)| other)
        };
        let working: Vec<_> = others(Some(true)).collect();
        let kinds = self.classify(ply, &working)?;
        let alternatives =
            working.into_iter().zip(kinds).chain(others(None).map(|other| (other, AlternativeKind::Unchecked)));
        let alternatives = alternatives.map(|(other, kind)| {
            let NamedMove { san, uci } = NamedMove::new(position, other);
            Alternative { san, uci, kind }
        });
        let NamedMove { san, uci } = NamedMove::new(position, played);
        let works = results.iter().find(|&&(other, _)| other == played).and_then(|&(_, works)| works);
        let r#move = notation::numbered(notation::ply(position), &san);
        Ok(StudyMove { ply, fen: write_fen(position), r#move, san, uci, works, alternatives: alternatives.collect() })
    }

    /// Tells a second solution from a move that only wastes time or rejoins the main line. All these moves work.
    fn classify(&mut self, ply: usize, moves: &[Move]) -> Result<Vec<AlternativeKind>> {
        let (line, real) =
            (&self.study.line.positions, if ply < 2 { AlternativeKind::Cook } else { AlternativeKind::Dual });
        // A mate in so many moves must have one key, so a second key is a cook wherever it leads.
        if moves.is_empty() || (self.study.mate_in.is_some() && ply < 2) {
            return Ok(vec![real; moves.len()]);
        }
        // A repetition is itself a draw, so in a study to draw only the later positions have to be avoided.
        let is_to_draw = self.aim == Aim::Draw;
        let off_the_line = self.succeed(ply, moves, &line[if is_to_draw { ply + 1 } else { 0 }..])?;
        let caught: Vec<_> =
            moves.iter().zip(&off_the_line).filter(|(_, off)| **off == Some(false)).map(|(&other, _)| other).collect();
        let forward =
            if is_to_draw || caught.is_empty() { Vec::new() } else { self.succeed(ply, &caught, &line[..=ply])? };
        let mut forward = forward.into_iter();
        let kind = |off_the_line| match off_the_line {
            Some(true) => real,
            Some(false) if forward.next() == Some(Some(false)) => AlternativeKind::WastesTime,
            Some(false) => AlternativeKind::Rejoins,
            None => AlternativeKind::Undecided,
        };
        Ok(off_the_line.into_iter().map(kind).collect())
    }
}
