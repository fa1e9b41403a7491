//! A binary arithmetic coder.
//!
//! The codecs are written once, as a series of yes-or-no questions. The same code counts the answers to train
//! a model, writes them, or reads them, so writer and reader cannot drift apart.

use std::hint::select_unpredictable;

use super::model::{CONTEXTS, Counts, Model};

pub trait Coder {
    /// Whether the answers come from the file. The codecs then skip working them out.
    const READS: bool;

    /// Settles one question. Where `answer` is `None` either will do, and a writer takes the likelier.
    fn ask(&mut self, context: usize, answer: Option<bool>) -> bool;

    #[inline(always)]
    fn tell(&mut self, context: usize, answer: bool) -> bool {
        self.ask(context, Some(answer))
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

/// The numbers that the answers so far leave open. A yes takes the lower part.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Interval = Interval { low: 0, high: u32::MAX };

    #[inline(always)]
    fn last_yes(&self, chance: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    #[inline(always)]
    fn narrow(&mut self, last_yes: u32, answer: bool) {
        self.high = select_unpredictable(answer, last_yes, self.high);
        self.low = select_unpredictable(answer, self.low, last_yes.wrapping_add(1));
    }

    /// Drops the top byte, once both ends agree on it.
    #[inline(always)]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = ((self.low ^ self.high) >> 24 == 0).then_some((self.low >> 24) as u8)?;
        (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        Some(byte)
    }
}

pub struct Encoder<'a> {
    model: &'a Model,
    interval: Interval,
    out: Vec<u8>,
}

impl<'a> Encoder<'a> {
    pub fn new(model: &'a Model) -> Encoder<'a> {
        Encoder { model, interval: Interval::WHOLE, out: Vec::with_capacity(1024) }
    }

    /// A reader takes missing bytes as zeros, so a row of nothing but yeses has no bytes at all.
    pub fn finish(mut self) -> Vec<u8> {
        self.out.push(self.interval.low.div_ceil(1 << 24) as u8);
        while self.out.pop_if(|byte| *byte == 0).is_some() {}
        self.out
    }
}

impl Coder for Encoder<'_> {
    const READS: bool = false;

    #[inline(always)]
    fn ask(&mut self, context: usize, answer: Option<bool>) -> bool {
        let chance = self.model.chance_of_yes(context);
        let answer = answer.unwrap_or(chance >= 1 << 15);
        self.interval.narrow(self.interval.last_yes(chance), answer);
        while let Some(byte) = self.interval.settled_byte() {
            self.out.push(byte);
        }
        answer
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
}

impl Coder for Decoder<'_> {
    const READS: bool = true;

    #[inline(always)]
    fn ask(&mut self, context: usize, _: Option<bool>) -> bool {
        let last_yes = self.interval.last_yes(self.model.chance_of_yes(context));
        let answer = self.number <= last_yes;
        self.interval.narrow(last_yes, answer);
        while self.interval.settled_byte().is_some() {
            self.read_byte();
        }
        answer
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
            let mut encoder = Encoder::new(&model);
            let written: Vec<_> = questions.iter().map(|&(context, answer)| encoder.ask(context, answer)).collect();
            let bytes = encoder.finish();
            let mut decoder = Decoder::new(&model, &bytes);
            for (&(context, answer), written) in questions.iter().zip(written) {
                prop_assert_eq!(decoder.ask(context, None), answer.unwrap_or(written));
            }
        }
    }
}
