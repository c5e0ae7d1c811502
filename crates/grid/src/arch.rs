//! GPU architectures and their limits.

use crate::{Dim3, Limits, cards};
use serde::{Serialize, Serializer};
use std::{fmt, str::FromStr};

/// A compute capability whose limits we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arch {
    /// Ten times the compute capability, as in `sm_86`.
    sm: u32,
    threads_per_sm: u32,
    blocks_per_sm: u32,
    shared_kib_per_sm: u32,
    opt_in_kib: u32,
}

const fn row(sm: u32, threads: u32, blocks: u32, shared_kib: u32, opt_in_kib: u32) -> Arch {
    Arch {
        sm,
        threads_per_sm: threads,
        blocks_per_sm: blocks,
        shared_kib_per_sm: shared_kib,
        opt_in_kib,
    }
}

const KIB: u32 = 1024;

impl Arch {
    /// Hopper, the simulator's default.
    pub const SM_90: Self = row(90, 2048, 32, 228, 227);

    /// Oldest first. The figures are those of `arch_traits.h` in NVIDIA's CCCL.
    pub const ALL: [Self; 16] = [
        row(60, 2048, 32, 64, 48),
        row(61, 2048, 32, 96, 48),
        row(70, 2048, 32, 96, 96),
        row(75, 1024, 16, 64, 64),
        row(80, 2048, 32, 164, 163),
        row(86, 1536, 16, 100, 99),
        row(87, 1536, 16, 164, 163),
        row(88, 1536, 16, 100, 99),
        row(89, 1536, 24, 100, 99),
        Self::SM_90,
        row(100, 2048, 32, 228, 227),
        row(103, 2048, 32, 228, 227),
        row(107, 1024, 16, 228, 227),
        row(110, 1536, 24, 228, 227),
        row(120, 1536, 24, 100, 99),
        row(121, 1536, 24, 100, 99),
    ];

    pub fn from_capability(major: u32, minor: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|arch| arch.capability() == (major, minor))
    }

    /// The number in its name: 86 for `sm_86`.
    pub const fn number(self) -> u32 {
        self.sm
    }

    /// The compute capability, as (major, minor).
    pub const fn capability(self) -> (u32, u32) {
        (self.sm / 10, self.sm % 10)
    }

    pub const fn limits(self) -> Limits {
        Limits {
            threads_per_block: 1024,
            block: Dim3::new(1024, 1024, 64),
            grid: Dim3::new(i32::MAX as u32, 65_535, 65_535),
            threads_per_sm: self.threads_per_sm,
            blocks_per_sm: self.blocks_per_sm,
            registers_per_sm: 65_536,
            registers_per_block: 65_536,
            shared_per_block: 48 * KIB,
            shared_per_block_opt_in: self.opt_in_kib * KIB,
            shared_per_sm: self.shared_kib_per_sm * KIB,
            shared_reserved_per_block: if self.sm >= 80 { KIB } else { 0 },
        }
    }

    /// An SM's registers are split evenly between its schedulers, and a warp lives in one part.
    pub const fn register_partitions(self) -> u32 {
        if self.sm == 60 { 2 } else { 4 }
    }

    /// Shared memory is handed out in multiples of this many bytes.
    pub(crate) const fn shared_unit(self) -> u32 {
        if self.sm >= 80 { 128 } else { 256 }
    }

    fn from_number(sm: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|arch| arch.sm == sm)
    }

    /// Reads `sm_86`, `sm86`, `sm_90a`, `compute_86`, `86` or `8.6`.
    fn from_code(code: &str) -> Option<Self> {
        if let Some((major, minor)) = code.split_once('.') {
            return Self::from_capability(major.parse().ok()?, minor.parse().ok()?);
        }
        let prefixed = ["sm_", "sm", "compute_"].iter().find_map(|p| code.strip_prefix(p));
        let digits = prefixed.map_or(code, |rest| rest.strip_suffix(['a', 'f']).unwrap_or(rest));
        Self::from_number(digits.parse().ok()?)
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        Self::from_code(&text.trim().to_ascii_lowercase())
            .or_else(|| Self::from_number(cards::sm_of(text)?))
            .ok_or_else(|| UnknownArch(text.to_owned()))
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("sm_{}", self.sm))
    }
}

impl Serialize for Arch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{:?} is not an architecture or card that Warplab knows; give a card such as \"RTX 4090\", \
     or one of {} (`nvidia-smi --query-gpu=compute_cap --format=csv` prints yours)",
    .0,
    Arch::ALL.map(|arch| arch.to_string()).join(", ")
)]
pub struct UnknownArch(String);

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        text.parse::<Arch>().ok().map(|arch| arch.to_string())
    }

    #[test]
    fn every_spelling_names_the_same_architecture() {
        for text in ["sm_86", "SM86", "8.6", " 86 ", "compute_86", "RTX 3090", "rtx3080ti", "A10G"]
        {
            assert_eq!(read(text).as_deref(), Some("sm_86"), "{text}");
        }
    }

    #[test]
    fn cards_are_read_as_the_driver_names_them() {
        for (card, arch) in [
            ("NVIDIA GeForce RTX 4090", "sm_89"),
            ("NVIDIA GeForce RTX 4070 Ti SUPER", "sm_89"),
            ("NVIDIA GeForce RTX 3060 Laptop GPU", "sm_86"),
            ("NVIDIA A100-SXM4-80GB", "sm_80"),
            ("NVIDIA H100 80GB HBM3", "sm_90"),
            ("Tesla V100-PCIE-16GB", "sm_70"),
            ("Tesla T4", "sm_75"),
            ("Quadro RTX 6000", "sm_75"),
            ("NVIDIA RTX 6000 Ada Generation", "sm_89"),
            ("NVIDIA RTX A6000", "sm_86"),
            ("NVIDIA GeForce RTX 2070 with Max-Q Design", "sm_75"),
            ("NVIDIA GeForce RTX 2080 Super with Max-Q Design", "sm_75"),
            ("NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", "sm_120"),
            ("NVIDIA GeForce RTX 4090 D", "sm_89"),
            ("NVIDIA GeForce RTX 5090 D v2", "sm_120"),
            ("RTX 4090D", "sm_89"),
            ("NVIDIA RTX A1000 6GB Laptop GPU", "sm_86"),
            ("A1000", "sm_86"),
            ("NVIDIA T1000 8GB", "sm_75"),
            ("Quadro T1000 with Max-Q Design", "sm_75"),
            ("Quadro P2000", "sm_61"),
            ("NVIDIA GH200 144G HBM3e", "sm_90"),
            ("NVIDIA GH200 480GB", "sm_90"),
            ("NVIDIA H20-3e", "sm_90"),
            ("NVIDIA A100-SXM4-40GB MIG 1g.5gb", "sm_80"),
            ("NVIDIA RTX 4000 SFF Ada Generation", "sm_89"),
            ("NVIDIA RTX 3500 Ada Generation Laptop GPU", "sm_89"),
            ("NVIDIA TITAN X (Pascal)", "sm_61"),
            ("Orin (nvgpu)", "sm_87"),
            ("NVIDIA GeForce MX450", "sm_75"),
            ("8.8", "sm_88"),
            ("sm_107a", "sm_107"),
            ("RTX 5090", "sm_120"),
            ("3090", "sm_86"),
            ("1080 Ti", "sm_61"),
            ("sm_90a", "sm_90"),
        ] {
            assert_eq!(read(card).as_deref(), Some(arch), "{card}");
        }
    }

    #[test]
    fn the_unknown_is_refused_not_guessed() {
        for text in [
            "",
            "sm_52",
            "8.5",
            "8.60",
            "9",
            "RTX 6090",
            "RTX 6000",
            "6000",
            "RTX",
            "GTX TITAN X",
            "Radeon 7900",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn ada_and_consumer_ampere_hold_1536_threads() {
        for card in ["RTX 4090", "RTX 3090"] {
            assert_eq!(card.parse::<Arch>().unwrap().limits().threads_per_sm, 1536);
        }
    }
}
