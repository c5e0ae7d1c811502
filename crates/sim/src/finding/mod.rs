//! What the simulator found wrong with a launch, as data. [`Wording`] puts it in words.

mod bounds;
mod clues;
mod fault;
mod phrases;
mod races;
mod wording;

pub(crate) use clues::{Clues, Inputs};
pub use fault::{Action, Buffer, Call, Fault, Hazard, Race, Stop, Target, Touch, Undefined, Use};
pub use phrases::who;
pub use wording::Wording;

use crate::observe::Site;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::fmt;
use warplab_grid::{Dim3, Launch};
use warplab_ptx::{Instruction, Module};

/// One fault at one place in the source, shown by the first thread that made it.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub kernel: String,
    pub block: Dim3,
    pub thread: Dim3,
    pub source: Source,
    /// How often it happened in the launch, counted per thread.
    pub count: u64,
    pub last: Last,
    pub fault: Fault,
    pub(crate) launch: Launch,
    pub(crate) site: Site,
    pub(crate) clues: Clues,
}

impl Finding {
    pub fn kind(&self) -> Kind {
        match self.fault {
            Fault::OutOfBounds { .. } | Fault::ReadOnly(_) => Kind::OutOfBounds,
            Fault::Misaligned(_) => Kind::Misaligned,
            Fault::UninitializedRead { .. } | Fault::UndefinedValue { .. } => {
                Kind::UninitializedRead
            }
            Fault::DataRace(_) | Fault::CopyInFlight { .. } => Kind::DataRace,
            Fault::SplitBarrier { .. }
            | Fault::MissedBarrier { .. }
            | Fault::BarrierCount { .. }
            | Fault::BarrierMismatch { .. }
            | Fault::WarpMask { .. }
            | Fault::OutsideMask
            | Fault::Deadlock => Kind::BarrierDivergence,
            Fault::BadFormat(_) => Kind::BadFormat,
            Fault::Trap(_) => Kind::Trap,
            Fault::StepLimit { .. } => Kind::StepLimit,
        }
    }

    pub fn severity(&self) -> Severity {
        match &self.fault {
            Fault::DataRace(race) if !race.hazard.is_error() => Severity::Warning,
            Fault::MissedBarrier { then_accessed: None } => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// The kernel as its author wrote it, such as `tiled<64>`.
    pub fn kernel_name(&self) -> String {
        warplab_ptx::demangled(&self.kernel).unwrap_or_else(|| self.kernel.clone())
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Every place that the finding names, its own first.
    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let other = match &mut self.fault {
            Fault::DataRace(Race { other, .. })
            | Fault::CopyInFlight { other, .. }
            | Fault::BarrierMismatch { other, .. }
            | Fault::SplitBarrier { other } => Some(&mut other.source),
            Fault::UninitializedRead { used, .. } | Fault::UndefinedValue { used, .. } => {
                Some(&mut used.by.source)
            }
            Fault::MissedBarrier { then_accessed } => then_accessed.as_mut(),
            _ => None,
        };
        std::iter::once(&mut self.source).chain(other)
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wording = self.wording();
        let mut object = serializer.serialize_struct("Finding", 12)?;
        object.serialize_field("kind", &self.kind())?;
        object.serialize_field("severity", &self.severity())?;
        object.serialize_field("message", &wording.title)?;
        object.serialize_field("notes", &wording.notes)?;
        object.serialize_field("help", &wording.help)?;
        object.serialize_field("kernel", &self.kernel)?;
        object.serialize_field("block", &self.block)?;
        object.serialize_field("thread", &self.thread)?;
        object.serialize_field("source", &self.source)?;
        object.serialize_field("count", &self.count)?;
        object.serialize_field("last", &self.last)?;
        object.serialize_field("detail", &self.fault)?;
        object.end()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    OutOfBounds,
    Misaligned,
    UninitializedRead,
    DataRace,
    BarrierDivergence,
    Trap,
    StepLimit,
    BadFormat,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::OutOfBounds,
        Self::Misaligned,
        Self::UninitializedRead,
        Self::DataRace,
        Self::BarrierDivergence,
        Self::Trap,
        Self::StepLimit,
        Self::BadFormat,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::Misaligned => "misaligned",
            Self::UninitializedRead => "uninitialized-read",
            Self::DataRace => "data-race",
            Self::BarrierDivergence => "barrier-divergence",
            Self::Trap => "trap",
            Self::StepLimit => "step-limit",
            Self::BadFormat => "bad-format",
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// A line of the user's source or, with no line table, of the PTX.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Source {
    /// As the line table gives it. For a line of the PTX it is [`Source::PTX`], which a caller
    /// that knows the module's path replaces.
    pub file: String,
    pub line: u32,
    /// 0 if unknown.
    pub column: u32,
    /// The compiler merged the instruction with others, and this is the nearest line.
    pub approximate: bool,
    /// There is no line table: `line` counts in the PTX text.
    pub in_ptx: bool,
}

impl Source {
    pub const PTX: &str = "<ptx>";

    pub fn of(module: &Module, instruction: &Instruction) -> Self {
        let (file, line, column, approximate) = match instruction.source {
            Some(at) => (&*module.files[at.file as usize], at.line, at.column, at.approximate),
            None => (Self::PTX, instruction.line, 0, false),
        };
        Self { file: file.into(), line, column, approximate, in_ptx: instruction.source.is_none() }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Of the threads that made a fault, the last in index order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Last {
    pub block: Dim3,
    pub thread: Dim3,
}

/// The second party to a fault.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Party {
    pub block: Dim3,
    pub thread: Dim3,
    pub source: Source,
    #[serde(skip)]
    pub(crate) site: Site,
}
