//! Why a move fails, where a simple fact shows it.

use shakmaty::{ByColor, Chess, Move, Position, Rank, Role, Square, attacks};

use super::key_squares::is_key_square;
use super::kings::{Kings, passed};
use super::{Reason, ReasonKind, Results};
use crate::Wdl;
use crate::chess::{after, has_only_pawns, kings, passed_pawns};
use crate::notation::NamedMove;
use crate::prove::Bounds;
use crate::search::{Score, evaluate, worth};

/// The reason why a move does not keep the result that its player `had`, if one of these `replies` shows it.
pub fn reason(
    (position, played): (&Chess, Move),
    had: Wdl,
    replies: &[Move],
    results: &mut dyn Results,
) -> Option<Reason> {
    let (side, next) = (position.turn(), after(position, played));
    if next.is_stalemate() {
        return Some(Reason::new(ReasonKind::Stalemate, None));
    } else if results.known(&next, side) == Bounds::exact(Wdl::CursedWin) {
        return Some(Reason::new(ReasonKind::TooSlow, None));
    }
    let threats = replies.iter().filter_map(|&reply| Some((threat(&next, played, reply)?, reply)));
    let may_reach_a_key_square =
        |reply: &&Move| had == Wdl::Draw && reply.role() == Role::King && has_only_pawns(&next);
    let walks = replies.iter().filter(may_reach_a_key_square).map(|&reply| (ReasonKind::KeySquare, reply));
    let mut suspects: Vec<_> = threats.chain(walks).collect();
    suspects.sort_by_key(|&(kind, _)| kind);
    let (kind, reply) = suspects.into_iter().find(|&(kind, reply)| {
        let answered = after(&next, reply);
        results.falls_short(&answered, side, had)
            && match kind {
                ReasonKind::Opposition | ReasonKind::Zugzwang => {
                    passed(&answered).is_some_and(|passed| results.is_zugzwang(&answered, &passed))
                }
                ReasonKind::KeySquare => is_key_square(&Kings::of(&answered), !side, reply.to(), results),
                _ => true,
            }
    })?;
    Some(Reason::new(kind, Some(NamedMove::new(&next, reply))))
}

/// What a reply does on the face of it. Whether it punishes the move that was `played` is not known yet.
fn threat(position: &Chess, played: Move, reply: Move) -> Option<ReasonKind> {
    let answered = after(position, reply);
    // The player is owed nothing for a man that only pays for one which he has just taken.
    let loses_by = |capture: Move, from: &Chess| gain(from, capture) > played.capture().map_or(0, worth);
    let wins_a_man = |position: &Chess| {
        position
            .capture_moves()
            .into_iter()
            .any(|capture| capture.capture() != Some(Role::Pawn) && loses_by(capture, position))
    };
    let escapes = answered.legal_moves();
    Some(match reply.capture() {
        _ if answered.is_checkmate() => ReasonKind::Mate,
        // A pawn is not why a side that is still a rook ahead has failed.
        Some(Role::Pawn) if evaluate(&answered) > worth(Role::Rook) => return None,
        Some(Role::Pawn) if loses_by(reply, position) => ReasonKind::LosesPawn,
        Some(_) if loses_by(reply, position) => ReasonKind::HangsPiece,
        _ if answered.is_check()
            && escapes.iter().all(|&escape| !escape.is_capture() && wins_a_man(&after(&answered, escape))) =>
        {
            ReasonKind::Tactic
        }
        _ if reply.promotion() == Some(Role::Queen) && gain(position, reply) > 0 => ReasonKind::Promotion,
        Some(_) => ReasonKind::Exchange,
        None if reply.role() == Role::Pawn && !reply.is_promotion() && runs_away(&answered, reply.to()) => {
            ReasonKind::Promotion
        }
        None if answered.is_check() || escapes.is_empty() => return None,
        None if reply.role() == Role::King && is_opposition(&answered) => ReasonKind::Opposition,
        // A side with many moves is hardly ever in zugzwang, and it would cost much to make sure.
        None if escapes.len() <= 16 => ReasonKind::Zugzwang,
        None => return None,
    })
}

/// The material that a move wins, once both sides have gone on taking on its square for as long as it pays.
pub fn gain(position: &Chess, played: Move) -> Score {
    let next = after(position, played);
    let recaptures = next.capture_moves().into_iter().filter(|recapture| recapture.to() == played.to());
    let promoted = played.promotion().map_or(0, |role| worth(role) - worth(Role::Pawn));
    played.capture().map_or(0, worth) + promoted
        - recaptures.map(|next_move| gain(&next, next_move)).max().unwrap_or(0).max(0)
}

/// Whether nothing stops this pawn: its way is clear, and the side to move has no piece and is outside its square.
fn runs_away(position: &Chess, pawn: Square) -> bool {
    let (side, board) = (position.turn(), position.board());
    let goal = Square::from_coords(pawn.file(), side.backrank());
    let steps = Rank::Eighth.distance((!side).relative_rank(pawn.rank()));
    let pawns = ByColor::new_with(|color| board.by_piece(color.pawn()));
    let way = attacks::between(pawn, goal).with(goal);
    position.us().is_subset(board.pawns() | board.kings())
        && passed_pawns(pawns)[!side].contains(pawn)
        && !way.intersects(board.occupied())
        && position
            .capture_moves()
            .iter()
            .all(|capture| capture.capture() != Some(Role::Pawn) || (capture.to() != pawn && !capture.is_en_passant()))
        && kings(position)[side].distance(goal) > steps + 1
}

/// Whether the kings of a pawn ending face each other on a file, a rank or a diagonal, with an odd number of squares
/// between them.
fn is_opposition(position: &Chess) -> bool {
    let kings = kings(position);
    has_only_pawns(position)
        && attacks::ray(kings.white, kings.black).any()
        && kings.white.distance(kings.black).is_multiple_of(2)
}

impl Reason {
    pub(crate) fn new(kind: ReasonKind, reply: Option<NamedMove>) -> Reason {
        let san = reply.as_ref().map_or("", |reply| &reply.san);
        let text = match kind {
            ReasonKind::Stalemate => "It stalemates.".into(),
            ReasonKind::TooSlow => "It is too slow for the 50-move rule.".into(),
            ReasonKind::Repetition => "It allows a threefold repetition.".into(),
            ReasonKind::Mate => format!("It allows {san}."),
            ReasonKind::HangsPiece => format!("It loses a piece to {san}."),
            ReasonKind::LosesPawn => format!("It loses a pawn to {san}."),
            ReasonKind::Tactic => format!("It allows {san}, which wins a piece."),
            ReasonKind::Promotion => format!("It allows a promotion, by {san}."),
            ReasonKind::Opposition => format!("It gives up the opposition: after {san} it is zugzwang."),
            ReasonKind::KeySquare => format!("It lets the king reach a key square, by {san}."),
            ReasonKind::Zugzwang => format!("It walks into a zugzwang, after {san}."),
            ReasonKind::Exchange => format!("It allows the exchange {san}."),
        };
        Reason { kind, reply, text }
    }
}
