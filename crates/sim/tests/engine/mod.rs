//! The interpreter and the launcher, on small kernels written in PTX.

pub mod calls;
mod control;
mod host;
mod limits;
mod memory;
mod mutants;
mod parallel;
mod progress;
mod warps;

use warplab_grid::{Dim3, Launch};
use warplab_sim::finding::Kind;
use warplab_sim::{Config, Options, Outcome, Simulator};

const HEADER: &str = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// A kernel with one buffer of zeroed words, at `%data`.
///
/// The body starts with `%t` as its thread in the block, `%b` as its block, `%i` as its thread in
/// the grid and `%at` as the address of word `%i`. Other registers start at nothing in particular.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub declarations: &'a str,
    pub body: &'a str,
    pub blocks: u32,
    pub threads: u32,
    pub words: usize,
    pub max_steps: Option<u64>,
    pub max_work: Option<u64>,
    pub cooperative: bool,
}

pub struct Ran {
    words: Vec<u32>,
    pub outcome: Outcome,
}

pub fn case(blocks: u32, threads: u32, body: &str) -> Case<'_> {
    let words = (blocks as usize * threads as usize).min(1 << 16);
    Case {
        declarations: "",
        body,
        blocks,
        threads,
        words,
        max_steps: None,
        max_work: None,
        cooperative: false,
    }
}

impl Case<'_> {
    pub fn text(self) -> String {
        let Self { declarations, body, .. } = self;
        format!(
            "{HEADER}{declarations}
            .visible .entry k(.param .u64 data) {{
                .reg .pred %p<8>; .reg .b32 %r<16>, %t, %b, %i; .reg .b64 %rd<16>, %data, %at;
                ld.param.u64 %data, [data]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
                mov.u32 %i, %ntid.x; mad.lo.u32 %i, %b, %i, %t; mad.wide.u32 %at, %i, 4, %data;
                {body}
                ret;
            }}"
        )
    }

    pub fn run(self) -> Ran {
        let mut sim = Simulator::new(Config { sms: 2, ..Config::default() });
        let kernel = sim.load(&self.text()).unwrap().kernel("k").unwrap();
        let mut bytes = vec![0; self.words * 4];
        let data = sim.allocate("data", bytes.len() as u64).unwrap();
        sim.write(data, &bytes).unwrap();
        let launch = Launch::new(Dim3::line(self.blocks), Dim3::line(self.threads));
        let Self { max_steps, max_work, cooperative, .. } = self;
        let options = Options { max_steps, max_work, cooperative, ..Options::default() };
        let outcome = sim.launch(&kernel, launch, &data.to_le_bytes(), options).unwrap();
        sim.read(data, &mut bytes).unwrap();
        Ran {
            words: bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            outcome,
        }
    }

    /// Runs it, and asserts that there is no finding and that word `i` is `expected(i)`.
    #[track_caller]
    pub fn gives(self, expected: impl Fn(u32) -> u32) -> Outcome {
        let ran = self.run();
        assert_eq!(ran.outcome.findings, []);
        assert_eq!(ran.words, (0..self.words as u32).map(expected).collect::<Vec<_>>());
        ran.outcome
    }
}

impl Ran {
    pub fn kinds(&self) -> Vec<Kind> {
        self.outcome.findings.iter().map(|finding| finding.kind()).collect()
    }

    /// Asserts that there is one finding, of this kind, and that it says `text` somewhere.
    #[track_caller]
    fn assert_finding(&self, kind: Kind, text: &str) {
        assert_eq!(self.kinds(), [kind]);
        let wording = format!("{:?}", self.outcome.findings[0].wording());
        assert!(wording.contains(text), "{wording}");
    }
}
