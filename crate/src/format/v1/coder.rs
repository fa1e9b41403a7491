//! A binary arithmetic coder.
//!
//! The codecs are written once, as a series of yes-or-no questions. The same code counts the answers to train
//! a model, writes them, or reads them, so writer and reader cannot drift apart.

use std::hint::select_unpredictable;

use super::model::{CONTEXTS, Counts, Model};
use crate::rows::squares;

pub trait Coder {
    /// Whether the answers come from the file. The codecs then skip working them out.
    const READS: bool;

    /// Settles one question. Where `answer` is `None` either will do, and a writer takes the likelier.
    fn ask(&mut self, context: usize, answer: Option<bool>) -> bool;

    #[inline(always)]
    fn tell(&mut self, context: usize, answer: bool) -> bool {
        self.ask(context, Some(answer))
    }

    /// Asks about each of the `cells` in turn until the answer is no, as it is in `noes`, and returns that cell. Most of
    /// all questions are in such runs, so the writer and the reader each have a quicker way to do the same.
    #[inline(always)]
    fn first_no(&mut self, cells: u64, contexts: &[u16; 64], noes: u64) -> Option<usize> {
        squares(cells).find(|&cell| !self.tell(contexts[cell].into(), noes >> cell & 1 == 0))
    }
}

impl Coder for Counts {
    const READS: bool = false;

    #[inline(always)]
    fn ask(&mut self, context: usize, answer: Option<bool>) -> bool {
        let counts = &mut self.0[context % CONTEXTS];
        let answer = answer.unwrap_or(counts[1] >= counts[0]);
        counts[usize::from(answer)] += 1;
        answer
    }
}

/// The numbers that the answers so far leave open: from `low` to `low + width`. A yes takes the lower part.
#[derive(Clone, Copy)]
struct Interval {
    low: u32,
    width: u32,
}

impl Interval {
    const WHOLE: Interval = Interval { low: 0, width: u32::MAX };

    #[inline(always)]
    fn after_yes(self, chance: u16) -> Interval {
        Interval { width: ((u64::from(self.width) * u64::from(chance)) >> 16) as u32, ..self }
    }

    /// The part that is left after this answer, given the part of a yes.
    #[inline(always)]
    fn after(self, answer: bool, yes: Interval) -> Interval {
        let low = select_unpredictable(answer, self.low, self.low + yes.width + 1);
        Interval { low, width: select_unpredictable(answer, yes.width, self.width - yes.width - 1) }
    }

    /// Drops the top byte, once both ends agree on it.
    #[inline(always)]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = ((self.low ^ (self.low + self.width)) >> 24 == 0).then_some((self.low >> 24) as u8)?;
        *self = Interval { low: self.low << 8, width: self.width << 8 | 0xff };
        Some(byte)
    }
}

pub struct Encoder<'a> {
    model: &'a Model,
    interval: Interval,
    out: &'a mut Vec<u8>,
}

impl<'a> Encoder<'a> {
    /// `out` must be empty.
    pub fn new(model: &'a Model, out: &'a mut Vec<u8>) -> Encoder<'a> {
        Encoder { model, interval: Interval::WHOLE, out }
    }

    /// A reader takes missing bytes as zeros, so a row of nothing but yeses has no bytes at all.
    pub fn finish(self) {
        self.out.push(self.interval.low.div_ceil(1 << 24) as u8);
        while self.out.pop_if(|byte| *byte == 0).is_some() {}
    }

    #[inline(always)]
    fn narrow(&mut self, mut interval: Interval) {
        while let Some(byte) = interval.settled_byte() {
            self.out.push(byte);
        }
        self.interval = interval;
    }
}

impl Coder for Encoder<'_> {
    const READS: bool = false;

    #[inline(always)]
    fn ask(&mut self, context: usize, answer: Option<bool>) -> bool {
        let chance = self.model.chance_of_yes(context);
        let answer = answer.unwrap_or(chance >= 1 << 15);
        self.narrow(self.interval.after(answer, self.interval.after_yes(chance)));
        answer
    }

    #[inline(always)]
    fn first_no(&mut self, cells: u64, contexts: &[u16; 64], noes: u64) -> Option<usize> {
        let noes = noes & cells;
        for cell in squares(cells & !noes & noes.wrapping_sub(1)) {
            self.narrow(self.interval.after_yes(self.model.chance_of_yes(contexts[cell].into())));
        }
        squares(noes).next().inspect(|&cell| _ = self.tell(contexts[cell].into(), false))
    }
}

pub struct Decoder<'a> {
    model: &'a Model,
    interval: Interval,
    number: u32,
    rest: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    pub fn new(model: &'a Model, bytes: &'a [u8]) -> Decoder<'a> {
        let mut decoder = Decoder { model, interval: Interval::WHOLE, number: 0, rest: bytes.iter() };
        (0..4).for_each(|_| decoder.read_byte());
        decoder
    }

    #[inline(always)]
    fn read_byte(&mut self) {
        self.number = self.number << 8 | u32::from(self.rest.next().copied().unwrap_or(0));
    }

    #[inline(always)]
    fn is_within(&self, interval: Interval) -> bool {
        self.number - interval.low <= interval.width
    }

    #[inline(always)]
    fn narrow(&mut self, mut interval: Interval) {
        while interval.settled_byte().is_some() {
            self.read_byte();
        }
        self.interval = interval;
    }
}

impl Coder for Decoder<'_> {
    const READS: bool = true;

    #[inline(always)]
    fn ask(&mut self, context: usize, _: Option<bool>) -> bool {
        let yes = self.interval.after_yes(self.model.chance_of_yes(context));
        let answer = self.is_within(yes);
        self.narrow(self.interval.after(answer, yes));
        answer
    }

    #[inline(always)]
    fn first_no(&mut self, cells: u64, contexts: &[u16; 64], _: u64) -> Option<usize> {
        for cell in squares(cells) {
            let yes = self.interval.after_yes(self.model.chance_of_yes(contexts[cell].into()));
            if !self.is_within(yes) {
                self.narrow(self.interval.after(false, yes));
                return Some(cell);
            }
            self.narrow(yes);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// The model is trained on other answers, so some of these are very unlikely ones.
        #[test]
        fn reads_back_what_it_wrote(questions in prop::collection::vec((0..8usize, any::<Option<bool>>()), 0..400)) {
            let mut counts = Counts::new();
            counts.0[..8].copy_from_slice(&[[0, 90_000], [90_000, 0], [5, 5], [1, 400], [400, 1], [0, 0], [70, 30], [1, 0]]);
            let model = Model::read(&counts.fit(1).0).unwrap();
            let mut bytes = Vec::new();
            let mut encoder = Encoder::new(&model, &mut bytes);
            let written: Vec<_> = questions.iter().map(|&(context, answer)| encoder.ask(context, answer)).collect();
            encoder.finish();
            let mut decoder = Decoder::new(&model, &bytes);
            for (&(context, answer), written) in questions.iter().zip(written) {
                prop_assert_eq!(decoder.ask(context, None), answer.unwrap_or(written));
            }
        }
    }
}
