//! Where the lanes of one access land: on the sectors of global memory or the banks of shared
//! memory, and what that costs, in words.

use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use warplab_grid::{counted, grouped};
use warplab_sim::counters::banks::{BANK_BYTES, BANKS};
use warplab_sim::counters::sectors::SECTOR_BYTES;
use warplab_sim::memory::Space;
use warplab_sim::trace::Access;

const SECTOR: i64 = SECTOR_BYTES as i64;
const WORD: i64 = BANK_BYTES as i64;

/// All that decides a landing. Most of a launch's accesses share a few.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    is_banked: bool,
    lanes: u32,
    width: u32,
    cost: u64,
    /// For each active lane: in shared memory, or from the first lane's sector.
    addresses: Vec<i64>,
}

#[derive(Serialize)]
#[serde(tag = "on", rename_all = "lowercase")]
pub enum Landing {
    Sectors {
        text: String,
        count: usize,
        /// For each active lane: which of the sectors, and which byte of it.
        lanes: Vec<[i64; 2]>,
    },
    Banks {
        text: String,
        /// For each active lane: its bank, and its word.
        lanes: Vec<[i64; 2]>,
        /// Each word that is asked for: its bank, its number, and how many it waits for.
        words: Vec<[i64; 3]>,
    },
}

impl Pattern {
    pub fn of(lanes: u32, access: &Access) -> Self {
        let &Access { width, cost, ref offsets, ref region, .. } = access;
        let shared = region.as_ref().filter(|region| region.space == Space::Shared);
        let first = offsets[0].wrapping_add(region.as_ref().map_or(0, |it| it.base as i64));
        let shift = match shared {
            Some(region) => region.start as i64,
            None => first.rem_euclid(SECTOR).wrapping_sub(offsets[0]),
        };
        let addresses = offsets.iter().map(|offset| offset.wrapping_add(shift)).collect();
        Self { is_banked: shared.is_some(), lanes, width, cost, addresses }
    }

    pub fn landing(&self) -> Landing {
        if self.is_banked { self.on_banks() } else { self.on_sectors() }
    }

    fn active(&self) -> impl Iterator<Item = (u32, i64)> {
        (0..32).filter(|lane| self.lanes >> lane & 1 == 1).zip(self.addresses.iter().copied())
    }

    /// The bytes from one active lane to the next, if most agree, and whether all do.
    fn stride(&self) -> Option<(u64, bool)> {
        let gaps: Vec<_> = self.addresses.windows(2).map(|it| it[1].abs_diff(it[0])).collect();
        let counts = gaps.iter().map(|&gap| (gaps.iter().filter(|&&it| it == gap).count(), gap));
        let (count, gap) = counts.max()?;
        (2 * count > gaps.len()).then_some((gap, count == gaps.len()))
    }

    fn spacing(&self, unit: u64, noun: &str) -> String {
        match self.stride() {
            _ if self.addresses.len() == 1 => String::new(),
            Some((0, true)) => "Every lane asks for the same place. ".into(),
            Some((gap, is_even)) if gap >= unit => {
                let mostly = if is_even { "" } else { "mostly " };
                format!("From lane to lane the stride is {mostly}{}. ", counted(gap / unit, noun))
            }
            Some(_) => String::new(),
            None => "The lanes keep to no one stride. ".into(),
        }
    }

    fn on_sectors(&self) -> Landing {
        let sectors: BTreeSet<_> = self.addresses.iter().map(|it| it.div_euclid(SECTOR)).collect();
        let place = |address: &i64| {
            [sectors.range(..address.div_euclid(SECTOR)).count() as i64, address.rem_euclid(SECTOR)]
        };
        let places = self.addresses.iter().collect::<BTreeSet<_>>().len() as u64;
        let (wanted, moved) = (places * u64::from(self.width), self.cost.max(1) * SECTOR_BYTES);
        let text = format!(
            "Global memory moves in sectors of {SECTOR} bytes. {}This takes {}: {} bytes moved for \
             {} wanted, so {}% is used.",
            self.spacing(1, "byte"),
            counted(self.cost, "sector"),
            grouped(moved),
            grouped(wanted),
            (100 * wanted + moved / 2) / moved
        );
        let lanes = self.addresses.iter().map(place).collect();
        Landing::Sectors { text, count: sectors.len(), lanes }
    }

    fn on_banks(&self) -> Landing {
        let queues = self.queues();
        let waiting = |(bank, words): &(i64, Vec<i64>)| {
            words.iter().zip(0..).map(|(&word, turn)| [*bank, word, turn]).collect::<Vec<_>>()
        };
        let place = |address: &i64| [bank(address.div_euclid(WORD)), address.div_euclid(WORD)];
        let text = format!(
            "Shared memory has {BANKS} banks: word w is in bank w % {BANKS}, and a bank serves one \
             word at a time. {}{}",
            self.spacing(BANK_BYTES, "word"),
            self.conflicts(&queues)
        );
        let lanes = self.addresses.iter().map(place).collect();
        Landing::Banks { text, lanes, words: queues.iter().flat_map(waiting).collect() }
    }

    /// For each part of the warp that is served at once, each bank and the words asked of it.
    ///
    /// One pass carries a word of each bank, so wide accesses go in halves or quarters of the warp.
    /// Some loads go in parts twice as large, which the simulator's count of conflicts tells.
    fn queues(&self) -> Vec<(i64, Vec<i64>)> {
        let words = self.width.div_ceil(WORD as u32);
        let in_parts = |lanes: u32| {
            let mut parts: BTreeMap<u32, BTreeMap<i64, BTreeSet<i64>>> = BTreeMap::new();
            for (lane, address) in self.active() {
                let part = parts.entry(lane / lanes).or_default();
                for word in (address.div_euclid(WORD)..).take(words as usize) {
                    part.entry(bank(word)).or_default().insert(word);
                }
            }
            parts
        };
        let lanes = BANKS as u32 / words;
        let mut parts = in_parts(lanes);
        let turns = parts.values().filter_map(|part| part.values().map(BTreeSet::len).max());
        if turns.map(|turns| turns as u64 - 1).sum::<u64>() != self.cost {
            parts = in_parts(2 * lanes);
        }
        parts.into_values().flatten().map(|(bank, words)| (bank, Vec::from_iter(words))).collect()
    }

    fn conflicts(&self, queues: &[(i64, Vec<i64>)]) -> String {
        let longest = queues.iter().min_by_key(|(_, words)| Reverse(words.len()));
        let Some((bank, words)) = longest.filter(|_| self.cost > 0) else {
            return "No conflicts: no bank is asked for two words at once.".into();
        };
        let crowded = queues.iter().filter(|(_, words)| words.len() > 1);
        let others = match crowded.map(|(bank, _)| bank).collect::<BTreeSet<_>>().len() as u64 {
            0 | 1 => String::new(),
            2 => " One other bank has a queue too.".into(),
            banks => format!(" {} have queues too.", counted(banks - 1, "other bank")),
        };
        let is_even = |(gap, _): (u64, bool)| gap > 0 && gap % (2 * BANK_BYTES) == 0;
        let advice = match self.stride().filter(|&it| self.width == 4 && is_even(it)) {
            Some((gap, true)) => format!(
                " An odd stride, such as {}, gives each lane a bank of its own.",
                grouped(gap / BANK_BYTES + 1)
            ),
            _ => String::new(),
        };
        format!(
            "Bank {bank} is asked for {} words ({}), and serves them in {0} turns.{others} That \
             makes {}.{advice}",
            words.len(),
            listed(words),
            counted(self.cost, "conflict"),
        )
    }
}

fn bank(word: i64) -> i64 {
    word.rem_euclid(BANKS as i64)
}

/// Not grouped, since commas part them.
fn listed(words: &[i64]) -> String {
    match words {
        [a, b, c, _, .., last] => format!("{a}, {b}, {c}, …, {last}"),
        _ => words.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warplab_sim::counters::banks;
    use warplab_sim::observe::AccessKind;

    /// The text, and how many words wait, when lane `n` reads `width` bytes at `address(n)`.
    fn banked(width: u32, address: impl Fn(u64) -> u64) -> (String, usize) {
        let row = std::array::from_fn(|lane| address(lane as u64));
        let cost = banks::conflicts(&row, u32::MAX, width, AccessKind::Load);
        let addresses = row.map(|it| it as i64).into();
        let pattern = Pattern { is_banked: true, lanes: u32::MAX, width, cost, addresses };
        let Landing::Banks { text, words, .. } = pattern.landing() else { unreachable!() };
        (text, words.iter().filter(|[.., turn]| *turn > 0).count())
    }

    #[test]
    fn a_conflict_names_its_bank_its_words_and_its_stride() {
        for (width, stride, waiting, phrases) in [
            (4, 128, 31, &["is 32 words", "Bank 3 is asked for 32 words (3, 35, 67, …, 995)"][..]),
            (4, 8, 16, &["is 2 words", "Bank 1 is asked for 2 words (33, 65)", "15 other banks"]),
            (4, 132, 0, &["is 33 words", "No conflicts"]),
            (4, 0, 0, &["the same place", "No conflicts"]),
        ] {
            let (text, waits) = banked(width, |lane| 12 + lane * stride);
            let stated = |phrase: &&str| text.contains(phrase);
            assert!(phrases.iter().all(stated) && waits == waiting, "{waits}: {text}");
        }
    }

    #[test]
    fn only_the_lanes_that_are_served_together_wait_for_each_other() {
        assert_eq!(banked(8, |lane| 8 * lane).1, 0);
        let (text, _) = banked(8, |lane| 16 * lane);
        assert!(text.contains("2 words (0, 32)") && text.contains("2 conflicts"), "{text}");
        let (text, _) = banked(8, |lane| 128 * (lane / 2));
        assert!(text.contains("16 words") && text.contains("15 conflicts"), "{text}");
    }
}
