//! Single positions, and how they stand in a game.
//!
//! Rows know nothing of the clock or of a right to take en passant. So the position that was asked about is taken apart
//! into its moves, until every branch ends in a position that is over or that a row can speak for.

use shakmaty::{ByColor, Chess, Color, Move, Position, Square};

use super::assumptions::{Handicaps, Labels};
use super::bounds::Proved;
use super::game::Game;
use super::goal::Goal;
use super::hope::{Hope, PROVED};
use super::sources::{Routes, Source, Way};
use super::wanted::Wishes;
use crate::chess::{FIFTY_MOVES, Placement, after, kings};
use crate::rows::{contains, only};
use crate::{Result, Wdl};

pub struct Node {
    turn: Color,
    /// Whether a draw could be claimed here or on the way here, under the 50-move rule.
    is_late: bool,
    state: State,
}

enum State {
    /// This side is mated, or has reached a position that it had to avoid.
    Lost(Color),
    Drawn,
    /// There are more men than a row holds.
    TooLarge,
    InRow(InRow),
    /// Each move, and whether it resets the clock.
    Moves(Vec<(Node, bool)>),
}

struct InRow {
    row: Placement,
    kings: ByColor<Square>,
    clock: u32,
    is_timed: bool,
}

/// How near the prover is to its goal, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    /// The attacker's win is proved, but it comes too late for the clock.
    TooSlow,
    Hopeful(Hope),
    Proved,
}

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub standing: Standing,
    /// If the attacker wins, the plies that it takes to reset the clock or to mate.
    pub plies: u16,
}

impl Node {
    /// A position with so many plies on its clock. If it `is_timed`, a win in it comes with its distance.
    pub fn new(position: &Chess, (handicaps, labels): (&Handicaps, Labels), clock: u32, is_timed: bool) -> Node {
        let moves = position.legal_moves();
        let avoided = handicaps.avoided.as_ref().filter(|avoided| avoided.contains(position));
        let reply = |&reply: &Move| (Node::after(position, (handicaps, labels), reply, clock), reply.is_zeroing());
        let state = match (avoided, moves.is_empty()) {
            (Some(avoided), _) => State::Lost(avoided.loser),
            (_, true) if position.is_check() => State::Lost(position.turn()),
            (_, true) => State::Drawn,
            _ if position.is_insufficient_material() && !labels.has_handicaps => State::Drawn,
            _ if !Placement::can_hold(position) => State::TooLarge,
            _ if moves.iter().any(|played| played.is_en_passant()) => State::Moves(moves.iter().map(reply).collect()),
            _ => State::InRow(InRow { row: labels.placement(position), kings: kings(position), clock, is_timed }),
        };
        let last_clean_clock = u32::from(FIFTY_MOVES) - u32::from(!matches!(state, State::Lost(_)));
        Node { turn: position.turn(), is_late: clock > last_clean_clock, state }
    }

    /// The position after a move. `clock` is the number of plies on the clock before it.
    pub fn after(position: &Chess, (handicaps, labels): (&Handicaps, Labels), played: Move, clock: u32) -> Node {
        let (is_quiet, marked) = (!played.is_zeroing(), (handicaps, labels.after(played)));
        let node =
            Node::new(&after(position, played), marked, if is_quiet { clock.saturating_add(1) } else { 0 }, is_quiet);
        Node { is_late: node.is_late || clock >= FIFTY_MOVES.into(), ..node }
    }

    pub fn is_mate(&self) -> bool {
        matches!(self.state, State::Lost(_))
    }

    /// The rows of the positions whose distances are needed, because the clock is running in them.
    pub fn timed_rows(&self, game: &Game, rows: &mut Vec<(Placement, Color, ByColor<Square>)>) {
        match &self.state {
            &State::InRow(InRow { row, kings, is_timed: true, .. }) => {
                let all = [row].into_iter().chain(game.rows_with_stand_ins(&row, self.turn, kings));
                rows.extend(all.map(|row| (row, self.turn, kings)));
            }
            State::Moves(moves) => moves.iter().for_each(|(node, _)| node.timed_rows(game, rows)),
            _ => {}
        }
    }

    pub fn outlook(&self, routes: &mut Routes) -> Result<Outlook> {
        let goal = routes.sources.game.goal;
        let sure = |attacker_wins, plies| self.sure(goal, attacker_wins, plies, true);
        Ok(match &self.state {
            &State::Lost(loser) => sure(loser != goal.attacker(), 0),
            State::Drawn => sure(false, 0),
            State::TooLarge => sure(!goal.prover_attacks(), 0),
            State::InRow(position) => self.best_row(position, routes)?.1,
            State::Moves(moves) => {
                let outlooks = moves.iter().map(|(node, zeroing)| Ok(node.outlook(routes)?.after_move(*zeroing)));
                let outlooks = outlooks.collect::<Result<Vec<_>>>()?.into_iter();
                let merit = |outlook: &Outlook| outlook.merit(goal.prover_attacks());
                // A slow win is still a proved one, so the opponent prefers any reply that is not yet proved to lose.
                let is_won = |outlook: &Outlook| matches!(outlook.standing, Standing::TooSlow | Standing::Proved);
                let best = if self.turn == goal.prover {
                    outlooks.max_by_key(merit)
                } else {
                    outlooks.min_by_key(|outlook| (is_won(outlook), merit(outlook)))
                };
                let best = best.expect("there is a move");
                match best.standing {
                    Standing::Proved if goal.prover_attacks() => sure(true, best.plies),
                    Standing::Failed if !goal.prover_attacks() => sure(true, best.plies),
                    _ => best,
                }
            }
        })
    }

    fn sure(&self, goal: Goal, attacker_wins: bool, plies: u16, is_in_time: bool) -> Outlook {
        let standing = match (goal.prover_attacks(), attacker_wins, is_in_time && !(self.is_late && goal.is_timed())) {
            (true, true, true) | (false, false, _) | (false, true, false) => Standing::Proved,
            (true, true, false) => Standing::TooSlow,
            (true, false, _) | (false, true, true) => Standing::Failed,
        };
        Outlook { standing, plies }
    }

    /// The position's own row, or one with stand-ins in which the prover has come further.
    fn best_row(&self, position: &InRow, routes: &mut Routes) -> Result<(Placement, Outlook)> {
        let game = routes.sources.game;
        let mut best = (position.row, self.outlook_in(&position.row, position, routes)?);
        for row in game.rows_with_stand_ins(&position.row, self.turn, position.kings) {
            if routes.grade(&row, self.turn, position.kings, Way::first(false))? == PROVED {
                let other = (row, self.outlook_in(&row, position, routes)?);
                best = std::cmp::max_by_key(other, best, |(_, outlook)| outlook.merit(game.goal.prover_attacks()));
            }
        }
        Ok(best)
    }

    fn outlook_in(
        &self,
        row: &Placement,
        &InRow { kings, clock, is_timed, .. }: &InRow,
        routes: &mut Routes,
    ) -> Result<Outlook> {
        let (sources, goal, way) = (routes.sources, routes.sources.game.goal, Way::first(is_timed));
        let grade = routes.grade(row, self.turn, kings, way)?;
        let hopeful = |hope| Outlook { standing: Standing::Hopeful(hope), plies: 0 };
        if let Some(hope) = Hope::of(grade) {
            return Ok(hopeful(hope));
        }
        let attacker_wins = (grade == PROVED) == goal.prover_attacks();
        let outlook = if attacker_wins && is_timed && goal.needs_distances() {
            let distances = routes.distances(row, self.turn)?;
            let plies = distances.plies(kings);
            self.sure(goal, contains(distances.decisive(), kings), plies, goal.is_in_time(plies, clock))
        } else {
            self.sure(goal, attacker_wins, 0, true)
        };
        let is_open = match routes.find(row, self.turn, way).source {
            Source::Unsolved(..) => true,
            Source::Solved(solved, _) => attacker_wins && sources.lacks_distances(solved, way),
            _ => false,
        };
        Ok(if is_open && !sources.game.is_guided && outlook.standing != Standing::Proved {
            hopeful(Hope::LOWEST)
        } else {
            outlook
        })
    }

    /// Adds the positions that this one waits for. It must be hopeful.
    pub fn want(&self, routes: &mut Routes, wishes: &mut Wishes) -> Result<()> {
        match &self.state {
            State::InRow(position) if routes.sources.game.is_guided => {
                let (row, _) = self.best_row(position, routes)?;
                routes.want((&row, self.turn, &only(position.kings)), Way::first(position.is_timed), wishes)?;
            }
            State::InRow(InRow { row, is_timed, .. }) => {
                routes.want_slice(row, self.turn, Way::first(*is_timed), wishes)?
            }
            State::Moves(moves) => {
                let standing = self.outlook(routes)?.standing;
                for (node, _) in moves {
                    if node.outlook(routes)?.standing == standing {
                        node.want(routes, wishes)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Outlook {
    /// The outlook on a move, from that on the position after it.
    pub fn after_move(self, is_zeroing: bool) -> Outlook {
        Outlook { plies: if is_zeroing { 1 } else { self.plies + 1 }, ..self }
    }

    /// Notes what it proves for the goal of its game, if anything.
    pub fn add_to(self, proved: &mut Proved, goal: Goal) {
        match self.standing {
            Standing::Proved => proved.raise(goal.prover, goal.least, self.plies),
            Standing::TooSlow => proved.raise(goal.prover, Wdl::CursedWin, self.plies),
            Standing::Failed | Standing::Hopeful(_) => {}
        }
    }

    /// Sorts outlooks from the worst for the prover to the best.
    pub fn merit(&self, prover_attacks: bool) -> (Standing, i32) {
        (self.standing, i32::from(self.plies) * if prover_attacks { -1 } else { 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{horizon::Horizon, sources::Sources, tables::Tables};
    use super::*;
    use crate::TableFiles;
    use crate::notation::{read_fen, read_move};
    use crate::prove::Assumptions;

    /// How White's claim to win stands after a double step that can be taken. No reply is solved, so all are hopeful,
    /// but the first `slow` of them are exchanged for a mate by White that comes too late.
    fn standing(fen: &str, double_step: &str, slow: usize) -> Standing {
        let position = read_fen(fen).unwrap();
        let (handicaps, labels) = Handicaps::new(&Assumptions::default(), &position).unwrap();
        let mut node = Node::after(&position, (&handicaps, labels), read_move(&position, double_step).unwrap(), 0);
        let State::Moves(replies) = &mut node.state else { panic!("the pawn cannot be taken") };
        for (reply, _) in replies.iter_mut().take(slow) {
            *reply = Node { turn: Color::Black, is_late: true, state: State::Lost(Color::Black) };
        }
        let horizon = Horizon { holder: None, is_quick: false, most_rows: 64, most_rows_with_fixed_men: 64, handicaps };
        let game = Game::new(Goal { prover: Color::White, least: Wdl::Win }, horizon, false);
        let sources = Sources { game: &game, rival: None, tables: &Tables::new(TableFiles::default()) };
        node.outlook(&mut Routes::new(sources, 1)).unwrap().standing
    }

    #[test]
    fn a_win_is_too_slow_only_once_every_reply_is_proved_to_lose() {
        let standing = |slow| standing("4k3/8/8/8/1p6/8/P6P/4K3 w", "a4", slow);
        let open = Standing::Hopeful(Hope::LOWEST);
        assert_eq!([0, 1, usize::MAX].map(standing), [open, open, Standing::TooSlow]);
    }
}
