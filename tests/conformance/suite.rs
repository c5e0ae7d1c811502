//! A module with its launches, and what comes of running them on a device.

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;
use warplab_ptx::Type;

use crate::support::{Finish, root, warplab};

pub const HEADER: &str = ".version 7.8\n.target sm_80\n.address_size 64\n";

pub struct Suite {
    pub name: String,
    pub ptx: String,
    pub launches: Vec<Launch>,
}

/// A kernel whose one parameter is a zeroed buffer of 64-bit words.
pub struct Launch {
    pub kernel: String,
    /// The shape and any other flags of `warplab run`.
    pub flags: &'static str,
    /// The buffer, cut into equal parts.
    pub parts: Vec<Part>,
    pub part_words: usize,
}

#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub rule: Rule,
}

/// When two results count as the same.
#[derive(Clone, Copy)]
pub enum Rule {
    Bits,
    /// Bit for bit, except that all NaNs are alike.
    Float(Type),
    /// The words are f64 values, within `error` times the larger of their size and `floor`.
    Near {
        error: f64,
        floor: f64,
    },
}

pub enum Value {
    Words(Vec<u64>, Rule),
    /// Printed output, or an exit code.
    Text(String),
}

pub type Results = Vec<(String, Value)>;

impl Suite {
    /// The buffers stay here, so that after a run on both devices a mismatch can be shown word by word.
    fn file(&self, device: &str, name: &str) -> PathBuf {
        let folder = root().join("target/conformance").join(device).join(&self.name);
        fs::create_dir_all(&folder).unwrap();
        folder.join(name)
    }

    pub fn run(&self, device: &str) -> Results {
        fs::write(self.file(device, "module.ptx"), &self.ptx).unwrap();
        self.launches.par_iter().flat_map_iter(|launch| self.launch(launch, device)).collect()
    }

    fn launch(&self, launch: &Launch, device: &str) -> Results {
        let Launch { kernel, flags, parts, part_words } = launch;
        let words = parts.len() * part_words;
        let run = warplab(&format!("run module.ptx {kernel} {flags} --device {device} --json"))
            .args(["--arg", &format!("u64:{words}=zeros"), "--save", &format!("0={kernel}.npy")])
            .current_dir(self.file(device, ""))
            .finish();
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(run.code < 2, "{} {kernel} on {device}: {}", self.name, report["error"]);
        if run.code == 1 {
            // A GPU sees a trap too, but none of the simulator's other findings.
            let mut findings = report["findings"].as_array().into_iter().flatten();
            let other = findings.find(|finding| finding["kind"] != "trap");
            return vec![(
                kernel.clone(),
                Value::Text(other.map_or("faults".into(), |other| other.to_string())),
            )];
        }
        let mut results = self.saved(launch, device).expect("the buffer is saved");
        if report["output"].as_str().is_some_and(|output| !output.is_empty()) {
            results.push((format!("{kernel} prints"), Value::Text(report["output"].to_string())));
        }
        results
    }

    /// The parts of the buffer from the last run on a device.
    pub fn saved(&self, launch: &Launch, device: &str) -> Option<Results> {
        let file = fs::read(self.file(device, &format!("{}.npy", launch.kernel))).ok()?;
        let data = &file[file.len().checked_sub(8 * launch.parts.len() * launch.part_words)?..];
        let results = data.chunks(8 * launch.part_words).zip(&launch.parts).map(|(bytes, part)| {
            let mut words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
            if let Rule::Float(ty) = part.rule {
                words.iter_mut().for_each(|word| *word = with_plain_nans(ty, *word));
            }
            (part.name.clone(), Value::Words(words, part.rule))
        });
        Some(results.collect())
    }
}

fn with_plain_nans(ty: Type, word: u64) -> u64 {
    if ty.is_pair() {
        let [low, high] =
            [word & 0xFFFF, word >> 16].map(|half| with_plain_nans(ty.element(), half));
        return high << 16 | low;
    }
    let magnitude = ty.mask() >> 1;
    if word & magnitude > ty.infinity() { magnitude } else { word }
}
