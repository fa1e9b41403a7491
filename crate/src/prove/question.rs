//! What was asked about, and what a game has to show to tighten its bounds.

use shakmaty::{ByColor, Chess, Color, Move, Position, Role, Square};

use super::assumptions::{Handicaps, Labels};
use super::bounds::{Bounds, MoveBounds, Proved};
use super::game::Game;
use super::goal::Goal;
use super::hope::Hope;
use super::horizon::pawns_have_too_many_ways;
use super::node::{Node, Outlook, Standing};
use super::options::SolveOptions;
use super::sources::{Routes, Sources};
use super::wanted::Wishes;
use crate::chess::{Placement, pieces};
use crate::search::{PAWN, Score};
use crate::{Result, Wdl};

pub struct Question {
    pub position: Chess,
    pub options: SolveOptions,
    /// Whether the assumptions restrict each side.
    restricted: ByColor<bool>,
    pub cases: Vec<Case>,
    /// Whether all that the caller asked for is proved, and the prover has added wishes of its own.
    pub was_answered: bool,
    /// Whether the cases are of use only if all of them are proved.
    needs_all: bool,
}

/// A position to prove: the one after a move or, in a heat map, the one with a man on another square.
pub struct Case {
    pub played: Option<Move>,
    node: Node,
    pub proved: Proved,
    /// The results that are worth any work, for the side to move in the question.
    pub range: Bounds,
    /// What the search thinks of the move.
    pub score: Option<Score>,
}

/// The cases that a game should work on next, and the hope that it has for them.
pub struct Focus {
    pub hope: Hope,
    cases: Vec<usize>,
}

impl Question {
    /// Asks for the result of a position, by way of its moves.
    pub fn of_moves(position: &Chess, handicaps: &Handicaps, labels: Labels, options: &SolveOptions) -> Question {
        let case = |played| Case {
            played: Some(played),
            node: Node::after(position, (handicaps, labels), played, clock(position, options)),
            proved: Proved::NOTHING,
            range: options.range_of(played),
            score: None,
        };
        let cases = position.legal_moves().into_iter().map(case).collect();
        let restricted = ByColor::new_with(|color| handicaps.hinder(color));
        Question {
            position: position.clone(),
            options: options.clone(),
            restricted,
            cases,
            was_answered: false,
            needs_all: false,
        }
    }

    /// Asks for the results of several positions with the same men and the same side to move. There must be one.
    pub fn of_positions(positions: &[Chess], options: &SolveOptions) -> Question {
        let case = |position| Case {
            played: None,
            node: Node::new(
                position,
                (&Handicaps::none(), Labels::NONE),
                clock(position, options),
                clock(position, options) > 0,
            ),
            proved: Proved::NOTHING,
            range: options.within,
            score: None,
        };
        let (cases, options) =
            (positions.iter().map(case).collect(), SolveOptions { all_moves: true, ..options.clone() });
        Question {
            position: positions[0].clone(),
            options,
            restricted: ByColor::default(),
            cases,
            was_answered: false,
            needs_all: false,
        }
    }

    /// Asks for a goal to be proved in all of some positions, in which the clock is at zero. There must be one.
    pub fn of_leads(goal: Goal, leads: &[Chess]) -> Question {
        let range =
            Bounds { least: if goal.prover_attacks() { Wdl::CursedWin } else { Wdl::BlessedLoss }, most: goal.least };
        let range = if leads[0].turn() == goal.prover { range } else { range.opposite() };
        let case = |position| {
            let node = Node::new(position, (&Handicaps::none(), Labels::NONE), 0, false);
            Case { played: None, node, proved: Proved::NOTHING, range, score: None }
        };
        let (cases, options) = (leads.iter().map(case).collect(), SolveOptions::default());
        Question {
            position: leads[0].clone(),
            options,
            restricted: ByColor::default(),
            cases,
            was_answered: false,
            needs_all: true,
        }
    }

    pub fn timed_rows(&self, game: &Game) -> Vec<(Placement, Color, ByColor<Square>)> {
        let mut rows = Vec::new();
        self.cases.iter().for_each(|case| case.node.timed_rows(game, &mut rows));
        rows
    }

    /// Whether it has moves to choose from, and is no heat map.
    pub fn is_about_moves(&self) -> bool {
        self.cases.first().is_some_and(|case| case.played.is_some())
    }

    /// How many men there are beside kings and pawns.
    pub fn pieces(&self) -> usize {
        pieces(&self.position)
    }

    /// Whether there are so many men that slices of two pieces are unlikely to prove it soon.
    pub fn is_crowded(&self) -> bool {
        self.position.board().occupied().count() >= 7 || self.pieces() >= 3
    }

    /// Whether no memory would bring the position within the horizon, because of its pawns.
    pub fn has_too_many_slices(&self) -> bool {
        self.pieces() >= 2
            && pawns_have_too_many_ways(ByColor::new_with(|color| self.position.board().by_piece(color.pawn())))
    }

    /// The bounds of each case, for the side to move.
    pub fn each_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.cases.iter().map(|case| self.shown(&case.proved, self.position.turn()))
    }

    /// The bounds of the position, for the side to move.
    pub fn bounds(&self) -> Bounds {
        let without_moves = || Bounds::exact(if self.position.is_check() { Wdl::Loss } else { Wdl::Draw });
        self.each_bounds().reduce(Bounds::or).unwrap_or_else(without_moves)
    }

    /// Whether the bounds rest on the assumptions. What one side is proved to get does, if the other is restricted.
    pub fn is_assumed(&self) -> bool {
        let turn = self.position.turn();
        let rests = |Bounds { least, most }| {
            (self.restricted[!turn] && least > Wdl::Loss) || (self.restricted[turn] && most < Wdl::Win)
        };
        let of_moves = self.cases.iter().any(|case| rests(case.proved.bounds(turn)));
        !self.cases.is_empty() && (rests(self.bounds()) || (of_moves && !self.bounds().is_exact()))
    }

    /// Whether what this side is proved to get is left out, so that a result which holds in real chess is not mixed
    /// with values of moves that are only assumed.
    fn withholds(&self, prover: Color) -> bool {
        self.restricted[!prover] && !self.is_assumed()
    }

    /// Every move, best first. The winner hurries, the loser holds out, and otherwise the material is kept.
    pub fn moves(&self) -> Vec<MoveBounds> {
        let turn = self.position.turn();
        let withheld = ByColor::new_with(|prover| self.withholds(prover));
        let mut moves: Vec<_> = self
            .cases
            .iter()
            .filter_map(|case| Some((case.played?, case.proved.without(withheld), case.score)))
            .collect();
        moves.sort_by_key(|(played, proved, _)| {
            let (bounds, plies) = (proved.bounds(turn), i32::from(proved.plies().unwrap_or(0)));
            let wins = bounds.least > Wdl::Draw;
            let mate = proved.mate().filter(|mate| wins && mate.is_in_time).map(|mate| mate.plies);
            (bounds.rank(), mate.unwrap_or(u16::MAX), if wins { plies } else { -plies }, played.is_capture() != wins)
        });
        let bounds = |(played, proved, score): (_, Proved, _)| MoveBounds {
            played,
            bounds: self.shown(&proved, turn),
            plies: proved.plies(),
            mate: proved.mate(),
            score,
        };
        moves.into_iter().map(bounds).collect()
    }

    /// Whether all that was asked for is proved.
    pub fn is_answered(&self) -> bool {
        let are_all_exact = || self.cases.iter().all(|case| self.open(case, Color::White).is_exact());
        self.open_result().is_none() && (!self.options.all_moves || are_all_exact())
    }

    /// For each case, whether all that is wanted of it is proved.
    pub fn are_settled(&self) -> impl Iterator<Item = bool> {
        self.cases.iter().map(|case| self.open(case, Color::White).is_exact())
    }

    /// Whether all that is open is whether a win that is proved comes in time.
    pub fn turns_on_the_clock(&self) -> bool {
        let is_about_time = |bounds: Bounds| !bounds.is_exact() && bounds.without_rule50().is_exact();
        self.open_result().is_some_and(|open| open.least >= Wdl::CursedWin || open.most <= Wdl::BlessedLoss)
            || self.cases.iter().any(|case| is_about_time(self.open(case, Color::White)))
    }

    /// Takes over what a game has proved, and returns how each case stands in it.
    pub fn learn(&mut self, sources: Sources) -> Result<Vec<Outlook>> {
        let (goal, mut routes) = (sources.game.goal, Routes::new(sources, self.cases.len()));
        let learn = |case: &mut Case| {
            let outlook = case.node.outlook(&mut routes)?;
            match case.played {
                // Mate comes before any other move that takes one ply.
                Some(played) if !case.node.is_mate() => outlook.after_move(played.is_zeroing()),
                _ => outlook,
            }
            .add_to(&mut case.proved, goal);
            Ok(outlook)
        };
        self.cases.iter_mut().map(learn).collect()
    }

    /// Whether proving this goal could tighten a bound that is wanted now. The position comes before its moves.
    pub fn needs(&self, goal: Goal) -> bool {
        match self.open_result() {
            Some(open) => self.tightens(goal, if goal.prover == self.position.turn() { open } else { open.opposite() }),
            None => {
                self.options.all_moves
                    && !self.withholds(goal.prover)
                    && self.cases.iter().any(|case| self.tightens(goal, self.open(case, goal.prover)))
            }
        }
    }

    /// What a game with these `outlooks` should do next. `None` if it has no hope of anything that is wanted.
    pub fn focus(&self, goal: Goal, outlooks: &[Outlook]) -> Option<Focus> {
        let is_open = |&index: &usize| self.tightens(goal, self.open(&self.cases[index], goal.prover));
        if !self.needs(goal) {
            return None;
        }
        let open = (0..self.cases.len()).filter(is_open);
        let merit = |&index: &usize| outlooks[index].merit(goal.prover_attacks());
        // For the position's own result, the prover needs one of its moves, but must answer all of the opponent's.
        let (for_position, is_provers_turn) = (self.open_result().is_some(), goal.prover == self.position.turn());
        let first = if self.needs_all || (for_position && !is_provers_turn) {
            open.clone().min_by_key(merit)
        } else if for_position {
            // The search knows better than the guesses which move to begin with, until the slices have spoken.
            let best = self.score(goal.prover).unwrap_or(0);
            let promise = |&index: &usize| match outlooks[index].standing {
                Standing::Hopeful(hope) => {
                    let behind = self.cases[index].score.map_or(0, |score| (best - score).min(3 * PAWN));
                    let is_odd =
                        self.cases[index].played.and_then(Move::promotion).is_some_and(|role| role != Role::Queen);
                    let behind = behind + if is_odd { PAWN } else { 0 };
                    Some(PAWN * Score::from(hope.0) - 3 * behind / 2)
                }
                _ => None,
            };
            open.clone().max_by_key(|index| (promise(index), merit(index)))
        } else {
            open.clone().max_by_key(merit)
        }?;
        let standing = outlooks[first].standing;
        let Standing::Hopeful(hope) = standing else { return None };
        let alike = open.filter(|&index| outlooks[index].standing == standing);
        Some(Focus { hope, cases: if for_position && is_provers_turn { vec![first] } else { alike.collect() } })
    }

    /// Adds the positions that the cases in focus wait for.
    pub fn want(&self, focus: &Focus, sources: Sources, wishes: &mut Wishes) -> Result<()> {
        let mut routes = Routes::new(sources, self.cases.len());
        focus.cases.iter().try_for_each(|&index| self.cases[index].node.want(&mut routes, wishes))
    }

    fn shown(&self, proved: &Proved, color: Color) -> Bounds {
        if self.options.rule50 { proved.bounds(color) } else { proved.bounds(color).without_rule50() }
    }

    /// What is still open of a case, for one side, as far as it is worth any work.
    pub fn open(&self, case: &Case, color: Color) -> Bounds {
        let range = if color == self.position.turn() { case.range } else { case.range.opposite() };
        self.shown(&case.proved, color).within(range)
    }

    /// The same of the position's own result, unless nothing is. A heat map has no such result.
    pub fn open_result(&self) -> Option<Bounds> {
        let moves = self.cases.iter().take_while(|case| case.played.is_some());
        moves.map(|case| self.open(case, self.position.turn())).reduce(Bounds::or).filter(|open| !open.is_exact())
    }

    /// Whether the goal lies within these bounds of its prover, and above the lower one.
    pub fn tightens(&self, goal: Goal, bounds: Bounds) -> bool {
        let claim = Bounds::exact(goal.least);
        let claim = if self.options.rule50 { claim } else { claim.without_rule50() }.least;
        bounds.least < claim && claim <= bounds.most
    }
}

pub fn clock(position: &Chess, options: &SolveOptions) -> u32 {
    if options.rule50 { position.halfmoves() } else { 0 }
}
