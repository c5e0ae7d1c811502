//! A launch's notes on the buffers that it touches, at no cost for those that it does not.

use super::address::MOST_REGIONS;
use std::sync::OnceLock;

const FAN_OUT: usize = 128;
const _: () = assert!(FAN_OUT.pow(3) >= MOST_REGIONS);

type Level<T> = [OnceLock<Box<T>>; FAN_OUT];

/// A page table over the buffers' numbers, which many host threads fill and read with no lock.
pub struct PerBuffer<T>(Box<Level<Level<Level<T>>>>);

impl<T> Default for PerBuffer<T> {
    fn default() -> Self {
        Self(level())
    }
}

impl<T> PerBuffer<T> {
    #[inline]
    pub fn get_or_init(&self, buffer: u32, init: impl FnOnce() -> T) -> &T {
        let digit = |place: u32| buffer as usize / FAN_OUT.pow(place) % FAN_OUT;
        let leaves = self.0[digit(2)].get_or_init(level)[digit(1)].get_or_init(level);
        leaves[digit(0)].get_or_init(|| Box::new(init()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let leaves = filled(0, &self.0).flat_map(|(number, middle)| filled(number, middle));
        leaves.flat_map(|(number, leaves)| filled(number, leaves))
    }
}

fn level<T>() -> Box<Level<T>> {
    Box::new([const { OnceLock::new() }; FAN_OUT])
}

fn filled<T>(number: u32, level: &Level<T>) -> impl Iterator<Item = (u32, &T)> {
    let entries = (number * FAN_OUT as u32..).zip(level);
    entries.filter_map(|(number, entry)| Some((number, &**entry.get()?)))
}
