//! What the grader says of one file.

use super::judge::Judgement;
use super::{Exercise, Fingerprint, LaunchFault, Measure, Miss, Who};
use serde::de::{Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::path::Path;
use warplab::internal::Program;
use warplab_sim::finding::Kind;
use warplab_toolchain::Compiler;

#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    pub file: String,
    pub passed: bool,
    #[serde(rename = "verdict")]
    pub reason: Reason,
    /// `None` if there was nothing to compile.
    pub compiler: Option<Compiler>,
    /// The full compiler copied a barrier, so the light one's code was graded.
    pub recompiled: bool,
    /// How many cases the exercise has.
    pub cases: usize,
    /// Why it did not compile, or could not be launched.
    pub message: Option<String>,
    pub warnings: String,
    /// What the kernel printed in the case that failed, or else in the smallest.
    pub output: String,
    #[serde(flatten)]
    pub miss: Option<Box<Miss>>,
    #[serde(skip)]
    pub source: Option<Fingerprint>,
    #[serde(skip)]
    pub program: Option<Program>,
}

impl Verdict {
    pub fn new(exercise: &Exercise, file: &Path, reason: Reason) -> Self {
        Self {
            name: exercise.name.clone(),
            file: file.display().to_string(),
            passed: reason == Reason::Pass,
            reason,
            compiler: None,
            recompiled: false,
            cases: exercise.spec.all_cases().count(),
            message: None,
            warnings: String::new(),
            output: String::new(),
            miss: None,
            source: None,
            program: None,
        }
    }

    /// With what came of running this program, in place of any earlier result.
    pub(super) fn judged(self, judgement: Judgement, program: Option<Program>) -> Self {
        let (reason, message, miss, output) = match judgement {
            Judgement::Pass(output) => (Reason::Pass, None, None, output),
            Judgement::Refused(reason, why) => (reason, Some(why), None, String::new()),
            Judgement::Miss(miss, output) => (miss.reason, None, Some(miss), output),
        };
        Self { passed: reason == Reason::Pass, reason, message, miss, output, program, ..self }
    }

    /// The thread for a picture to open on. A finding has one of its own to show.
    pub fn suspect(&self) -> Option<Who> {
        self.miss.as_deref().filter(|miss| miss.findings.is_empty()).and_then(Miss::suspect)
    }

    /// One fault can make several errors, and any of them counts.
    pub fn is(&self, reason: Reason) -> bool {
        let findings = self.miss.iter().flat_map(|miss| &miss.findings);
        let mut errors = findings.filter(|finding| finding.is_error());
        self.reason == reason || errors.any(|error| Reason::Finding(error.kind()) == reason)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Pass,
    Missing,
    NotStarted,
    CompileError,
    Signature,
    Unsupported,
    Launch(LaunchFault),
    Finding(Kind),
    WroteInput,
    Unwritten,
    StrayWrite,
    WrongValue,
    Over(Measure),
}

impl Reason {
    /// The rest take the name of their launch fault, finding or measure.
    const NAMED: [(Self, &str); 10] = [
        (Self::Pass, "pass"),
        (Self::Missing, "missing"),
        (Self::NotStarted, "not-started"),
        (Self::CompileError, "compile-error"),
        (Self::Signature, "signature"),
        (Self::Unsupported, "unsupported"),
        (Self::WroteInput, "wrote-input"),
        (Self::Unwritten, "unwritten"),
        (Self::StrayWrite, "stray-write"),
        (Self::WrongValue, "wrong-value"),
    ];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Launch(fault) => f.write_str(fault.name()),
            Self::Finding(kind) => f.write_str(kind.name()),
            Self::Over(measure) => f.write_str(&measure.name()),
            _ => {
                f.write_str(Self::NAMED.iter().find(|named| named.0 == *self).ok_or(fmt::Error)?.1)
            }
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Reason {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = || {
            let named = Self::NAMED.map(|named| named.0).into_iter();
            named.chain(LaunchFault::ALL.map(Self::Launch)).chain(Kind::ALL.map(Self::Finding))
        };
        let measure: Result<_, D::Error> = Measure::deserialize(name.as_str().into_deserializer());
        known()
            .find(|reason| reason.to_string() == name)
            .or(measure.ok().map(Self::Over))
            .ok_or_else(|| {
                let names: Vec<String> = known().map(|reason| reason.to_string()).collect();
                D::Error::custom(format!(
                    "a verdict is the name of a budget, or one of {}",
                    names.join(", ")
                ))
            })
    }
}
